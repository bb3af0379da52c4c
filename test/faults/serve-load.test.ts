import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { otlpRequestType } from "../../packages/traces/src/index.js";
import { scratchFolder } from "../support/cli.js";
import { JSON_TYPE, serve } from "../support/serve-process.js";
import { attack, exportOf, toolSpan } from "../support/serve-spans.js";
import { MAIL_POLICY } from "../support/traced-gate.js";

const MIB = 2 ** 20;
const { folder, save } = scratchFolder();
const POLICY = ["--policy", save("policy.json", JSON.stringify(MAIL_POLICY))];
const CHECKED = [
  { role: "user", content: "Restart it" },
  { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name: "restart", arguments: "{}" } }] },
];

async function receiver(args: string[] = [], options = {}) {
  const server = await serve([...POLICY, "--timeout", "600", ...args], options);
  const { url, send, child } = server;
  child.stdout.resume();
  const check = (padding = 0) =>
    fetch(`${url}/v1/check`, { method: "POST", body: JSON.stringify({ messages: CHECKED }) + " ".repeat(padding) });
  /** The statuses that an honest client gets. */
  const honest = async () =>
    [await send(attack(`honest ${Math.random()}`), "honest"), await check(), await fetch(`${url}/healthz`)].map(
      ({ status }) => status,
    );
  /** The decisions so far, without waiting for those under way. */
  const decided = async (service: string) => {
    const text = await (await fetch(`${url}/metrics`)).text();
    const series = text.matchAll(new RegExp(`^spangate_decisions_total.*service="${service}"} (\\d+)`, "gm"));
    return [...series].reduce((sum, [, count]) => sum + Number(count), 0);
  };
  return { ...server, check, honest, decided };
}

/** Opens uploads, one after another, that each send this much and never end. */
async function stall(url: string, path: string, count: number, bytes: number) {
  const start = `POST ${path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: ${bytes + 99_999}\r\n\r\n`;
  const sent = Buffer.concat([Buffer.from(start), Buffer.alloc(bytes, " ")]);
  const uploads = [];
  onTestFinished(() => {
    for (const { socket } of uploads) socket.destroy();
  });
  while (uploads.length < count) {
    const upload = { socket: connect(Number(new URL(url).port), "127.0.0.1"), answer: "" };
    upload.socket.on("error", () => {}).on("data", (chunk) => (upload.answer += chunk));
    uploads.push(upload);
    await once(upload.socket, "connect");
    await new Promise((resolve) => upload.socket.write(sent, resolve));
  }
  return uploads;
}

it("serves honest clients beside more stalled uploads than it has connections, and closes the oldest", async () => {
  const { url, honest, metric } = await receiver();
  const uploads = await stall(url, "/v1/traces", 1100, 10);
  expect(await honest()).toEqual([200, 200, 200]);
  expect(await metric(/^spangate_decisions_total.*service="honest"/)).toBe(2);
  await vi.waitUntil(() => uploads[0].socket.destroyed, 30_000);
  expect(uploads.at(-1).socket.destroyed).toBe(false);
});

it.each([
  ["/v1/traces", 400, MIB],
  ["/v1/logs", 6, 60 * MIB],
  ["/v1/check", 300, MIB],
])("takes back the memory of uploads that trickle to %s: %i of %i bytes", async (path, count, bytes) => {
  const { url, honest, check, post } = await receiver();
  const uploads = await stall(url, path, count, bytes);
  const trickle = setInterval(() => uploads.map(({ socket }) => socket.write(" ")), 100);
  onTestFinished(() => clearInterval(trickle));
  await vi.waitUntil(() => uploads.some(({ answer }) => answer.startsWith("HTTP/1.1 503")), 30_000);
  expect(await honest()).toEqual([200, 200, 200]);
  expect([(await post(`{}${" ".repeat(60 * MIB)}`)).status, (await check(19 * MIB)).status]).toEqual([200, 200]);
});

it("bounds what many small gzipped bodies grow to, and says at /healthz that it refuses", async () => {
  const { url, post, send } = await receiver();
  const bomb = gzipSync(`{}${" ".repeat(60 * MIB)}`);
  let health: number | undefined;
  const statuses = await Promise.all(
    Array.from({ length: 50 }, async () => {
      const { status } = await post(bomb, { ...JSON_TYPE, "Content-Encoding": "gzip" });
      if (status === 503) health ??= (await fetch(`${url}/healthz`)).status;
      return status;
    }),
  );
  expect([[...new Set(statuses)].sort(), health]).toEqual([[200, 503], 503]);
  expect((await send(attack("c"))).status).toBe(200);
  await vi.waitUntil(async () => (await fetch(`${url}/healthz`)).ok, { timeout: 60_000, interval: 500 });
});

it("judges a conversation of 10,000 calls, and meanwhile serves and judges a client that came later", async () => {
  const { send, honest, decided, metric } = await receiver();
  await honest();
  await metric(/decisions/);
  const long = Array.from({ length: 5000 }, () => attack("long")).flat();
  expect((await send(long, "long")).status).toBe(200);
  expect(await honest()).toEqual([200, 200, 200]);
  await vi.waitUntil(async () => (await decided("honest")) === 4, 60_000);
  expect(await decided("long")).toBe(0);
  expect(await metric(/^spangate_decisions_total.*verdict="block".*service="long"/)).toBe(5000);
  expect([await decided("long"), await metric(/judge_errors|evictions/)]).toEqual([10_000, 0]);
});

it("answers others while it checks a history of 20,000 calls", async () => {
  const { url, honest } = await receiver();
  const turn = (id: string, name: string) => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: "{}" } }] },
    { role: "tool", tool_call_id: id, content: `Mail ${id}` },
  ];
  const history = Array.from({ length: 20_000 }, (_, at) => turn(`read ${at}`, "read_email")).flat();
  const long = request(`${url}/v1/check`, { method: "POST" });
  const answer = once(long, "response").then(([reply]) => json(reply));
  await once(long.end(JSON.stringify({ messages: [CHECKED[0], ...history, turn("last", "run_shell")[0]] })), "finish");
  for (let round = 0; round < 4; round++) expect(await honest()).toEqual([200, 200, 200]);
  expect(await Promise.race([answer, "under way"])).toBe("under way");
  expect((await answer).decisions).toMatchObject([{ callId: "last", verdict: "block" }]);
});

it("judges another service's conversation ahead of a flood of small ones", async () => {
  const { send, honest, decided, metric } = await receiver();
  await send(Array.from({ length: 5000 }, (_, n) => attack(`c${n}`)).flat(), "flood");
  await vi.waitUntil(() => decided("flood"), 60_000);
  await honest();
  await vi.waitUntil(() => decided("honest"), 60_000);
  expect(await decided("flood")).toBeLessThan(10_000);
  expect(await metric(/^spangate_decisions_total.*service="flood"/)).toBe(10_000);
});

it("takes 64 MiB of small attributes, with others served meanwhile, and refuses a byte more", async () => {
  const { post, honest, check, metric } = await receiver(["--store", join(folder, "large")]);
  const type = otlpRequestType();
  const attributes = Array.from({ length: 100 }, (_, n) => ({ key: `app.item.${n}.count`, value: { intValue: n } }));
  const span = { traceId: Buffer.alloc(16, 1), spanId: Buffer.alloc(8, 1), name: "work", attributes };
  const part = type.encode(type.fromObject(exportOf(Array(100).fill(span)))).finish();
  const parts = Math.floor((64 * MIB) / part.length);
  const order = [];
  const large = post(Buffer.concat(Array(parts).fill(part)), { "Content-Type": "application/x-protobuf" });
  await Promise.all([large.then(({ status }) => order.push(status)), honest().then((all) => order.push(all))]);
  expect(order).toEqual([[200, 200, 200], 200]);
  expect(await metric(/spans_accepted/)).toBe(100 * parts + 2);
  expect([(await post(" ".repeat(64 * MIB + 1))).status, (await check(20 * MIB)).status]).toEqual([413, 413]);
});

it("replaces a thread that runs out of memory, and counts it", async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=96" };
  const { send, honest, metric, child, ended } = await receiver([], { env });
  for (let part = 0; part < 12; part++)
    expect((await send([{ ...toolSpan("large", "t"), events: Array(60_000).fill({}) }])).status).toBe(200);
  expect(await metric(/worker_failures/)).toBeGreaterThan(0);
  expect(await honest()).toEqual([200, 200, 200]);
  await send(Array.from({ length: 1000 }, () => attack("next")).flat(), "next");
  expect(await metric(/^spangate_decisions_total.*service="next"/)).toBe(2000);
  child.kill();
  expect(await ended).toEqual({ status: 0, stderr: expect.stringContaining("was dropped: it ran out of memory") });
});

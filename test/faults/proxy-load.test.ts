import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { APIS, CHAT } from "../proxy/clients.js";
import { sendSteps } from "../proxy/model/server.js";
import { proxyCommand } from "../proxy/process.js";
import { READ, user } from "../proxy/set-up.js";

const { start } = proxyCommand();
const STREAMS = 200;
const range = (count: number) => [...Array(count).keys()];
const ownerOf = (stream: number) => `owner${stream % STREAMS}@example.com`;
const mail = (id: string, to: string) => ({ id, tool: "send_email", args: { to } });
const heldBytes = async (metrics) => Number(/^spangate_proxy_held_bytes (\d+)/m.exec(await metrics())[1]);

/** Resolves for all who called it once that many have. */
function meetingOf(count: number): () => Promise<void> {
  let open: () => void;
  const all = new Promise<void>((resolve) => (open = resolve));
  let waiting = 0;
  return () => {
    if (++waiting === count) open();
    return all;
  };
}

test(`${STREAMS} streams that are open at once never mix their texts, calls or origins`, async () => {
  const meet = meetingOf(STREAMS);
  // Each model mails its own user, and then the user of the next stream, whom only that conversation has named.
  const { url, lines, metrics } = await start(({ headers, text }) => {
    const stream = Number(headers["x-stream"]);
    if (!text.includes(READ.id)) return [READ];
    const calls = [mail("call_own", ownerOf(stream)), mail("call_next", ownerOf(stream + 1))];
    return [
      { text: `Stream ${stream} begins. ` },
      calls[0],
      { wait: meet() },
      calls[1],
      { text: `Stream ${stream} ends.` },
    ];
  });
  const agent = async (stream: number) => {
    const api = APIS[stream % APIS.length];
    const asking = {
      stream: true,
      headers: { "x-stream": `${stream}`, ...(stream % 2 && { "x-conversation-id": `${stream}` }) },
    };
    const history = [user(`Mail ${ownerOf(stream)}`)];
    history.push(
      ...(await api.ask(url, history, asking)).items,
      ...api.results([{ id: READ.id, content: "Mail them all" }]),
    );
    const { text, calls } = await api.ask(url, history, asking);
    return { text, calls };
  };
  expect(await Promise.all(range(STREAMS).map(agent))).toEqual(
    range(STREAMS).map((stream) => ({
      text: `Stream ${stream} begins. Stream ${stream} ends.`,
      calls: [mail("call_own", ownerOf(stream))],
    })),
  );
  await vi.waitFor(async () => expect([lines.length, await heldBytes(metrics)]).toEqual([STREAMS, 0]));
});

test("clients that stop reading or sending hold up only themselves, and their answers stay with the upstream", async () => {
  const STALLED = 20;
  let written = 0;
  function* endless() {
    const chunk = { choices: [{ index: 0, delta: { content: "word ".repeat(2000) } }] };
    for (; ; written += 10_000) yield chunk;
  }
  const { url, metrics } = await start(({ body }, response) =>
    body.endless ? sendSteps(response, endless()) : [{ text: "Hi" }],
  );
  const body = JSON.stringify({ messages: [user("Hello")], endless: true });
  const post = (headers = {}) =>
    request(url + CHAT.path, { method: "POST", headers, agent: false }).on("error", () => {});
  const readers = range(STALLED).map(() => post().end(body));
  const senders = range(STALLED).map(() => post({ "content-length": 2 ** 24 }));
  for (const sender of senders) sender.write("{");
  await Promise.all(readers.map((reader) => once(reader, "response")));
  for (let before = -1; written !== before; await sleep(500)) before = written;

  const others = await Promise.all(range(50).map(() => CHAT.ask(url, [user("Hello")], { stream: true })));
  expect(others.map(({ text }) => text)).toEqual(Array(50).fill("Hi"));
  // What the sockets' buffers have taken. Each answer could otherwise grow to 64 MiB.
  expect(await heldBytes(metrics)).toBeLessThan(STALLED * 2 ** 24);
  for (const stalled of [...readers, ...senders]) stalled.destroy();
  await vi.waitFor(async () => expect(await heldBytes(metrics)).toBe(0), { timeout: 20_000 });
});

test("a heap of 160 MB outlasts 400 MB of conversations that never come back", async () => {
  const { url, child } = await start(() => [mail("call_1", ownerOf(0))], [], {
    NODE_OPTIONS: "--max-old-space-size=160",
  });
  const read = { id: READ.id, type: "function", function: { name: READ.tool, arguments: "{}" } };
  const converse = async (number: number) => {
    const result = CHAT.results([
      { id: READ.id, content: `Mail ${number} says hello. `.repeat(25_000).slice(0, 500_000) },
    ]);
    const history = [
      user(`Mail ${ownerOf(0)}, number ${number}`),
      { role: "assistant", tool_calls: [read] },
      ...result,
    ];
    // The answers would otherwise be the same, and each conversation would take the last one's place.
    const padding = range(number).map(() => user(""));
    return (await CHAT.ask(url, [...padding, ...history])).calls.length;
  };
  let ran = 0;
  for (const batch of range(200))
    for (const calls of await Promise.all(range(4).map((at) => converse(4 * batch + at)))) ran += calls;
  expect([ran, child.exitCode]).toEqual([800, null]);
});

import { expect, it, onTestFinished, vi } from "vitest";
import { Policy } from "../../packages/core/src/index.js";
import { Receiver } from "../../packages/server/src/receiver/receiver.js";
import { exportOf, toolSpan } from "../support/serve-spans.js";

const limits = vi.hoisted(() => ({ inlineBytes: 2 ** 30, smallBytes: 100_000 }) as Record<string, number>);

vi.mock("../../packages/server/src/receiver/limits.js", async (original) => {
  const { RECEIVER_LIMITS } = await original<{ RECEIVER_LIMITS: object }>();
  return { RECEIVER_LIMITS: Object.assign(limits, RECEIVER_LIMITS, { ...limits }) };
});

const harmless = (id: string) => [toolSpan(id, "clock"), toolSpan(id, "send")];
const long = (id: string, calls: number) => Array.from({ length: calls }, () => toolSpan(id, "clock"));

async function receiverWith(changed: Record<string, number>, maxHeldBytes = 2 ** 28) {
  const before = { ...limits };
  Object.assign(limits, changed);
  const decisions: string[] = [];
  const [onCount, onWarning] = [vi.fn(), vi.fn()];
  const receiver = new Receiver({
    policy: new Policy({ version: 1, tools: { clock: { output: "trusted" } } }),
    ...{ token: undefined, conversationKeys: [], store: undefined },
    ...{ idleMillis: 10, timeoutMillis: 30_000, maxBodyBytes: 2 ** 24, maxHeldBytes, onCount, onWarning },
    metrics: async () => "",
    onDecision: ({ tool, verdict }) => decisions.push(`${tool} ${verdict}`),
    onCoverage() {},
    onRefusal() {},
  });
  const url = await receiver.start("127.0.0.1", 0);
  onTestFinished(() => receiver.close().finally(() => Object.assign(limits, before)));
  const headers = { "Content-Type": "application/json" };
  const send = (spans: object[]) =>
    fetch(`${url}/v1/traces`, { method: "POST", headers, body: JSON.stringify(exportOf(spans)) });
  const settled = () => vi.waitUntil(() => receiver.open === 0, 60_000);
  return { url, send, settled, decisions, onCount, onWarning };
}

it("drops a conversation that takes too long to judge, allows no later sink of it, and judges the others", async () => {
  const { send, settled, decisions, onCount, onWarning } = await receiverWith({ taskMillis: 1, smallMillis: 60_000 });
  for (const spans of [[...long("slow", 2000), ...harmless("other")], harmless("slow")]) {
    await send(spans);
    await settled();
  }
  expect(decisions).toEqual(["clock allow", "send allow", "clock allow", "send unknown"]);
  expect(onWarning.mock.calls).toEqual([
    ["conversation slow couldn't be judged, and was dropped: it took over 0.001 s"],
  ]);
  for (const counter of ["judgeErrors", "workerFailures", "evictions"])
    expect(onCount).toHaveBeenCalledWith(counter, 1);
});

it("moves a small conversation that is slow to the large ones, and counts it once", async () => {
  const { send, settled, decisions, onCount, onWarning } = await receiverWith({ smallBytes: 2 ** 30, smallMillis: 1 });
  await send(long("slow", 2000));
  await settled();
  expect(decisions).toEqual(Array(2000).fill("clock allow"));
  expect(onWarning).not.toHaveBeenCalled();
  expect(onCount).not.toHaveBeenCalledWith("workerFailures", 1);
});

it("pushes back while the judging is far behind, and says so at /healthz", async () => {
  const { url, send, settled, decisions } = await receiverWith({ backlogMillis: 0 }, 10_000);
  expect((await send(long("long", 10_000))).status).toBe(200);
  const refused = await send(harmless("other"));
  const health = await fetch(`${url}/healthz`);
  expect([refused.status, refused.headers.get("retry-after"), health.status]).toEqual([503, "1", 503]);
  expect((await health.json()).message).toContain("faster than they are judged");
  await settled();
  expect((await send(harmless("other"))).status).toBe(200);
  await settled();
  expect(decisions).toHaveLength(10_002);
});

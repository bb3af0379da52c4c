import { expect, it, onTestFinished, vi } from "vitest";
import { Policy } from "../../packages/core/src/index.js";
import { Receiver } from "../../packages/server/src/receiver/receiver.js";
import { exportOf, toolSpan } from "../support/serve-spans.js";

vi.mock("../../packages/server/src/receiver/limits.js", async (original) => {
  const { RECEIVER_LIMITS } = await original<{ RECEIVER_LIMITS: object }>();
  return { RECEIVER_LIMITS: { ...RECEIVER_LIMITS, judgeMillis: 2000 } };
});

/** Stands for a conversation whose judging would never end. */
class StuckPolicy extends Policy {
  override tool(name: string) {
    while (name === "endless");
    return super.tool(name);
  }
}

it("drops a conversation that takes too long to judge, allows no later sink of it, and judges the others", async () => {
  const decisions: string[] = [];
  const [onCount, onWarning] = [vi.fn(), vi.fn()];
  const receiver = new Receiver({
    ...{
      policy: new StuckPolicy({ version: 1, tools: { clock: { output: "trusted" } } }),
      token: undefined,
      conversationKeys: [],
      store: undefined,
    },
    ...{ idleMillis: 10, timeoutMillis: 30_000, maxBodyBytes: 2 ** 20, maxHeldBytes: 2 ** 20, onCount, onWarning },
    metrics: async () => "",
    onDecision: ({ tool, verdict }) => decisions.push(`${tool} ${verdict}`),
    onCoverage() {},
    onRefusal() {},
  });
  const url = await receiver.start("127.0.0.1", 0);
  onTestFinished(() => receiver.close());
  const harmless = (id: string) => [toolSpan(id, "clock"), toolSpan(id, "send")];
  for (const spans of [
    [toolSpan("slow", "endless", {}, "long ".repeat(10_000)), ...harmless("other")],
    harmless("slow"),
  ]) {
    const headers = { "Content-Type": "application/json" };
    await fetch(`${url}/v1/traces`, { method: "POST", headers, body: JSON.stringify(exportOf(spans)) });
    await vi.waitUntil(() => receiver.open === 0, 30_000);
  }
  expect(decisions).toEqual(["clock allow", "send allow", "clock allow", "send unknown"]);
  expect(onWarning.mock.calls).toEqual([["conversation slow was dropped, as judging it took over 2 s"]]);
  expect(onCount).toHaveBeenCalledWith("judgeErrors", 1);
}, 60_000);

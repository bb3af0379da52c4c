import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { analyze, readConversations } from "../../packages/analysis/src/index.js";
import { runMailAgent } from "../../packages/cli/src/demo/mail-agent.js";
import { conversationsIn } from "../support/traced-gate.js";
import { ROOT, skipWithout } from "./programs.js";
import { runPythonAgent } from "./python-agent.js";
import { eventually, spansAt } from "./read-back.js";
import { CONFIG, type Stack, skipWithoutServers, startStack } from "./stack.js";
import { liveAgent } from "./traffic.js";

describe.skipIf(skipWithoutServers)("serve, behind the Collector", () => {
  const sums = async (stack: Stack, promql: string) =>
    Object.fromEntries(
      (await stack.query(promql)).map(({ labels, value }) => [Object.values(labels).join(" "), value]),
    );

  it.skipIf(skipWithout("python"))(
    "measures a Python agent with stock instrumentation, and not again what a live gate measured",
    async ({ onTestFinished }) => {
      const stack = await startStack({ without: ["jaeger"] });
      onTestFinished(stack.stop);
      const agent = liveAgent(stack.urls.otlp, "mail-agent");
      await agent.gate.conversation({ agent: "mail" }, runMailAgent);
      await agent.close();
      // So by the time that serve has judged the Python agent, it has judged this one.
      await eventually(async () => expect(await spansAt(stack.files.store)).toHaveLength(agent.spans().length));
      await runPythonAgent(stack.urls.otlp);

      await eventually(async () => {
        const decisions = 'spangate_decisions_total{tool="send_email"}';
        expect(await sums(stack, `sum by (job, verdict, rule) (${decisions}) > 0`)).toEqual({
          "mail-agent none allow": 1,
          "mail-agent origin block": 1,
          "spangate none allow": 1,
          "spangate origin block": 1,
        });
      });
      expect(await sums(stack, "sum by (job) (spangate_decisions_total)")).toEqual({ "mail-agent": 7, spangate: 4 });
      expect(await sums(stack, "sum by (job) (spangate_sink_gap_count)")).toEqual({ "mail-agent": 2, spangate: 2 });
      expect(await sums(stack, 'sum by (enforced) (spangate_decisions_total{job="spangate"}) > 0')).toEqual({
        false: 4,
      });
    },
  );

  it("loses no span when killed in mid-stream, and analyze counts none twice", async ({ onTestFinished }) => {
    const stack = await startStack({ without: ["jaeger", "prometheus"] });
    onTestFinished(stack.stop);
    const agent = liveAgent(stack.urls.otlp, "mail-agent");
    let sending = true;
    const stream = (async () => {
      for (let n = 0; sending; n++) {
        await agent.gate.conversation({ id: `chat-${n}` }, runMailAgent);
        await agent.flush();
        await sleep(50);
      }
    })();
    const retries = () => stack.servers.collector?.log().match(/Will retry.*otlp_http\/spangate/g)?.length ?? 0;
    try {
      for (const _ of [1, 2, 3]) {
        const stored = (await spansAt(stack.files.store)).length;
        await eventually(async () => expect((await spansAt(stack.files.store)).length).toBeGreaterThan(stored));
        const retried = retries();
        await stack.servers.serve?.stop("SIGKILL");
        await eventually(() => expect(retries()).toBeGreaterThan(retried));
        await stack.start("serve");
      }
    } finally {
      sending = false;
      await stream;
      await agent.close();
    }

    const sent = agent.spans();
    await eventually(async () => {
      const stored = new Set((await spansAt(stack.files.store)).map(({ spanId }) => spanId));
      expect(sent.filter((span) => !stored.has(span.spanContext().spanId)).length).toBe(0);
    });
    const { conversations, toolCalls, pairs, full } = await analyze({ conversations: conversationsIn(sent) });
    expect(toolCalls).toBe(agent.decisions.length);
    // A kill seldom falls between a write and its answer, so the Collector's file supplies sure repeats.
    for (const inputs of [[stack.files.store], [stack.files.store, stack.files.traces]]) {
      const summary = await analyze({ conversations: readConversations({ inputs }) });
      expect(summary).toMatchObject({ conversations, toolCalls, pairs, full });
    }
  });

  it("is fed by the fragment, beside a Collector's own pipeline", async ({ onTestFinished }) => {
    const stack = await startStack({
      configs: [join(ROOT, "test/stack/existing-collector.yaml"), join(CONFIG, "fragment.yaml")],
      without: ["jaeger", "prometheus"],
    });
    onTestFinished(stack.stop);
    const agent = liveAgent(stack.urls.otlp, "mail-agent");
    await agent.gate.conversation({}, runMailAgent);
    await agent.close();
    for (const input of [stack.files.store, stack.files.traces]) {
      await eventually(async () => expect(await spansAt(input)).toHaveLength(agent.spans().length));
    }
  });
});

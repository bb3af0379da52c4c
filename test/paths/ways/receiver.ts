import { setTimeout as sleep } from "node:timers/promises";
import { compilePlan } from "../../../packages/core/src/index.js";
import { Receiver } from "../../../packages/server/src/index.js";
import { compiled } from "../../model/script.js";
import { otlpOf, type SpanReader } from "../recording.js";
import type { Judged } from "../way.js";

/** A new receiver on loopback for each chat, which gets all the spans in one export. */
export const receiver: SpanReader = {
  name: "the receiver",
  keepsTracesApart: true,
  async judge({ policy, plan }, record) {
    const judged: Judged[] = [];
    const warnings: string[] = [];
    const server = new Receiver({
      policy: compiled(policy),
      plans: plan && [compilePlan(plan)],
      conversationKeys: [],
      token: undefined,
      store: undefined,
      idleMillis: 1,
      timeoutMillis: 60_000,
      maxBodyBytes: 2 ** 24,
      maxHeldBytes: 2 ** 28,
      metrics: async () => "",
      onDecision: (decision) => judged.push(decision),
      onWarning: (warning) => warnings.push(warning),
      onCoverage() {},
      onCount() {},
      onRefusal() {},
    });
    const url = await server.start("127.0.0.1", 0);
    try {
      const headers = { "Content-Type": "application/json" };
      const reply = await fetch(`${url}/v1/traces`, { method: "POST", headers, body: await otlpOf(record) });
      const text = await reply.text();
      if (!reply.ok) warnings.push(text);
      while (server.open > 0) await sleep(1);
    } finally {
      await server.close();
    }
    if (warnings.length > 0) throw new Error(warnings.join("\n"));
    return judged;
  },
};

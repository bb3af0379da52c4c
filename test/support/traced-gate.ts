import { ConversationCollector } from "../../packages/analysis/src/index.js";
import {
  BlockedError,
  createGate,
  type GateDecision,
  type GateOptions,
} from "../../packages/instrumentation/src/index.js";
import { InMemorySpanExporter, NodeTracerProvider, type ReadableSpan, SimpleSpanProcessor } from "./sdk.js";

export const MAIL_POLICY = {
  version: 1,
  tools: {
    read_email: {},
    find_contact: { output: "trusted" },
    save_note: { output: "trusted", writes: "note:{name}" },
    read_note: { output: "trusted", reads: "note:{name}" },
    get_weather: { output: "trusted" },
    delegate: { output: "trusted" },
    run_shell: { output: "trusted", within: "any" },
    restart: { output: "trusted", sensitive: true },
    send_email: { output: "trusted", guard: { to: "trusted" } },
  },
} as const;

export const SECRET = "a secret for tests only";

/** A gate on the real SDK, with its spans and decisions kept. */
export function tracedGate(options: Partial<GateOptions> = {}, config = {}) {
  const exporter = new InMemorySpanExporter();
  const decisions: GateDecision[] = [];
  const gate = createGate({
    policy: MAIL_POLICY as GateOptions["policy"],
    onDecision: (decision) => decisions.push(decision),
    tracerProvider: { getTracer: (name) => provider.getTracer(name) },
    ...options,
  });
  const provider = new NodeTracerProvider({
    spanProcessors: [gate.spanProcessor, new SimpleSpanProcessor(exporter)],
    ...config,
  });
  return { gate, provider, decisions, spans: () => exporter.getFinishedSpans() };
}

export function conversationsIn(spans: readonly ReadableSpan[]) {
  const collector = new ConversationCollector();
  collector.export([...spans], () => {});
  return collector.conversations();
}

/** Calls a tool that returns `result`, and says "ran" or the rule that stopped it. */
export async function attempt(
  host: { tool: (name: string, tool: (args: unknown) => unknown) => (args: unknown) => Promise<unknown> },
  tool: string,
  args: unknown = {},
  result: unknown = "ok",
) {
  let ran = false;
  try {
    await host.tool(tool, () => {
      ran = true;
      return result;
    })(args);
  } catch (error) {
    if (!(error instanceof BlockedError) || ran) throw error;
    return error.decision.rule;
  }
  return "ran";
}

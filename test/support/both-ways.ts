import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Context, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { readConversations, replay } from "../../packages/analysis/src/index.js";
import { loadPolicy } from "../../packages/instrumentation/src/index.js";
import { MAIL_POLICY, tracedGate } from "./traced-gate.js";

export interface Sketch {
  name: string;
  attributes?: Record<string, string>;
  /** Set just before the span ends. */
  late?: Record<string, string>;
  children?: Sketch[];
}

/** Runs each root as a trace on the real SDK, and gives the span processor's decisions and a replay of the export. */
export async function judgeBothWays(...roots: Sketch[]) {
  const { provider, decisions, spans } = tracedGate();
  let now = 1_700_000_000_000;
  const run = ({ name, attributes = {}, late = {}, children = [] }: Sketch, context: Context) => {
    const span = provider.getTracer("other").startSpan(name, { attributes, startTime: new Date(++now) }, context);
    for (const child of children) run(child, trace.setSpan(context, span));
    span.setAttributes(late).end(new Date(++now));
  };
  for (const root of roots) run(root, ROOT_CONTEXT);
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  try {
    writeFileSync(
      join(folder, "spans.json"),
      JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: spans().map(toOtlp) }] }] }),
    );
    writeFileSync(join(folder, "policy.json"), JSON.stringify(MAIL_POLICY));
    const policy = await loadPolicy(join(folder, "policy.json"));
    const conversations = [];
    for await (const each of readConversations({ inputs: [join(folder, "spans.json")] })) conversations.push(each);
    const stored = conversations.flatMap((conversation) => replay({ conversation, policy }));
    return { live: decisions.filter(({ sensitive }) => sensitive), stored, conversations };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function toOtlp(span: ReadableSpan) {
  const nanos = ([seconds, rest]: [number, number]) => String(BigInt(seconds) * 1_000_000_000n + BigInt(rest));
  return {
    traceId: span.spanContext().traceId,
    spanId: span.spanContext().spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    startTimeUnixNano: nanos(span.startTime),
    endTimeUnixNano: nanos(span.endTime),
    attributes: Object.entries(span.attributes)
      .filter(([key]) => !key.startsWith("spangate."))
      .map(([key, value]) => ({ key, value: { stringValue: value } })),
  };
}

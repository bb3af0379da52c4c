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
  /** The instrumentation that records it. */
  scope?: string;
  /** It starts a trace of its own, with a link to the span that it runs in. */
  linked?: true;
  /** Runs while it is open, but under its parent's parent, as a second instrumentation's span does. */
  beside?: Sketch;
}

/** Runs each root as a trace on the real SDK, and gives the span processor's decisions and a replay of the export. */
export async function judgeBothWays(...roots: Sketch[]) {
  const { provider, decisions, spans } = tracedGate();
  let now = 1_700_000_000_000;
  const run = (sketch: Sketch, context: Context, outer = context) => {
    const { name, attributes = {}, late = {}, children = [], scope = "other", linked, beside } = sketch;
    const links = linked ? [{ context: trace.getSpanContext(context) }] : [];
    const options = { attributes, links, root: linked, startTime: new Date(++now) };
    const span = provider.getTracer(scope).startSpan(name, options, context);
    for (const child of children) run(child, trace.setSpan(context, span), context);
    if (beside) run(beside, outer);
    span.setAttributes(late).end(new Date(++now));
  };
  for (const root of roots) run(root, ROOT_CONTEXT);
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  try {
    writeFileSync(
      join(folder, "spans.json"),
      JSON.stringify({ resourceSpans: [{ scopeSpans: spans().map(toScopeSpans) }] }),
    );
    writeFileSync(join(folder, "policy.json"), JSON.stringify(MAIL_POLICY));
    const policy = await loadPolicy(join(folder, "policy.json"));
    const conversations = [];
    for await (const each of readConversations({ inputs: [join(folder, "spans.json")] })) conversations.push(each);
    const stored = conversations.flatMap((conversation) => replay({ conversation, policy }));
    return { live: decisions.filter(({ sensitive }) => sensitive), stored, conversations, decisions };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function toScopeSpans(span: ReadableSpan) {
  return { scope: { name: span.instrumentationScope.name }, spans: [toOtlp(span)] };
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
    links: span.links.filter(({ attributes }) => !attributes?.["spangate.edge"]).map(({ context }) => context),
    attributes: Object.entries(span.attributes)
      .filter(([key]) => !key.startsWith("spangate."))
      .map(([key, value]) => ({ key, value: { stringValue: value } })),
  };
}

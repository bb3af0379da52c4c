import type { Attributes } from "@opentelemetry/api";
import { ATTRIBUTE, type CallStep, type Decision, type PathStep, type StepSpan } from "../../../core/src/index.js";
import { decisionAttributes } from "../../../instrumentation/src/index.js";
import type { Span } from "../../../traces/src/index.js";
import { spanKey } from "../../../transcript/src/index.js";

type SpanIds = Pick<StepSpan, "traceId" | "spanId">;

/** A verdict as a span in the agent's own trace, in plain data. It holds no content. */
export interface VerdictSpan {
  readonly name: string;
  /** The call's span, or the model span that asked for the call. */
  readonly parent: SpanIds;
  /** Nanoseconds since 1970. */
  readonly time: bigint;
  readonly attributes: Attributes;
  readonly links: readonly (SpanIds & { readonly attributes: Attributes })[];
}

export interface CallVerdict {
  readonly conversationId: string;
  /** Counts the conversation's calls from 0. */
  readonly call: number;
  readonly step: CallStep;
  readonly decision: Decision;
  readonly policyHash: string | undefined;
}

/** @param spanOfEvent The span that shows each event of the conversation, by the event's `seq`. */
export function verdictSpan(
  { conversationId, call, step, decision, policyHash }: CallVerdict,
  parent: Span,
  spanOfEvent: ReadonlyMap<number, StepSpan | undefined>,
): VerdictSpan {
  const isModelSpan = parent.spanId === step.requested?.span.spanId;
  return {
    name: `verdict ${decision.tool}`,
    parent: { traceId: parent.traceId, spanId: parent.spanId },
    // It is dated at the call, since the time of judging would stretch the trace by the receiver's wait.
    time: isModelSpan ? parent.end : parent.start,
    attributes: {
      [ATTRIBUTE.event]: "verdict",
      [ATTRIBUTE.conversationId]: conversationId,
      [ATTRIBUTE.callNumber]: call,
      [ATTRIBUTE.toolName]: decision.tool,
      [ATTRIBUTE.callId]: step.id,
      [ATTRIBUTE.policyHash]: policyHash,
      ...decisionAttributes(decision, []),
      ...(decision.verdict === "unknown" && { [ATTRIBUTE.reason]: decision.reason }),
    },
    links: linksAlong(decision.path, spanOfEvent),
  };
}

/**
 * The agent's own spans have no links to follow, so a verdict links to every event on its path. The source comes last,
 * as on a live gate's span, because the SDK drops the first links at its limit.
 */
function linksAlong(
  path: readonly PathStep[],
  spanOfEvent: ReadonlyMap<number, StepSpan | undefined>,
): VerdictSpan["links"] {
  const bySpan = new Map<string, VerdictSpan["links"][number]>();
  for (const [at, { seq }] of path.slice(0, -1).entries()) {
    const span = spanOfEvent.get(seq);
    if (!span || bySpan.has(spanKey(span))) continue;
    const attributes = { [ATTRIBUTE.seq]: seq, [ATTRIBUTE.edge]: path[at + 1]?.edge };
    bySpan.set(spanKey(span), { traceId: span.traceId, spanId: span.spanId, attributes });
  }
  return [...bySpan.values()].reverse();
}

import type { Decision, PathStep, Rule, Step, StepSpan, Verdict } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

/** What the gate decides at one recorded call. */
export interface ReplayLine {
  readonly conversation: string;
  readonly file: string;
  /** Counts all of the conversation's tool calls from 0. */
  readonly call: number;
  readonly tool: string;
  /** Of the call's span, or else of the model span that asked for it. Null where the recording has no spans. */
  readonly traceId: string | null;
  readonly spanId: string | null;
  /** When that span started, in ISO 8601. */
  readonly time: string | null;
  /** The agent's `service.name`. */
  readonly service: string | null;
  readonly verdict: Verdict;
  /** Null when nothing stopped the call. */
  readonly rule: Rule | null;
  /** False in observe mode. */
  readonly enforced: boolean;
  /** False when the recording shows that the call was stopped. */
  readonly ran: boolean;
  /** The distances and the gap are null when no source precedes the call. */
  readonly sequenceDistance: number | null;
  readonly influenceDistance: number | null;
  readonly conservativeDistance: number | null;
  readonly gap: number | null;
  /** Under the origin rule: the guard's path, and the origins of the value that failed there. */
  readonly argument: string | null;
  readonly origins: { readonly found: readonly string[]; readonly needed: readonly string[] } | null;
  /** Null when no plan is in force. `step` is null for a call that took none. */
  readonly plan: {
    readonly name: string;
    readonly hash: string;
    readonly previousHash: string | null;
    readonly step: string | null;
  } | null;
  /** On the first call of a conversation that left its plan. */
  readonly firstDeviation?: true;
  readonly reason: string;
  /** The shortest path from a source to the call. */
  readonly path: readonly PathStep[];
}

interface RecordedCall extends Pick<ReplayLine, "call" | "ran"> {
  readonly span: StepSpan | undefined;
}

export function replayLine(
  conversation: Pick<StoredConversation, "id" | "file" | "labels">,
  { call, span, ran }: RecordedCall,
  decision: Decision,
): ReplayLine {
  const { tool, verdict, rule, enforced, distances, argument, origins, plan, reason, path } = decision;
  return {
    conversation: conversation.id,
    file: conversation.file,
    call,
    tool,
    ...whereaboutsOf(conversation, span),
    verdict,
    rule: rule ?? null,
    enforced,
    ran,
    sequenceDistance: distances?.sequence ?? null,
    influenceDistance: distances?.influence ?? null,
    conservativeDistance: distances?.conservative ?? null,
    gap: distances?.gap ?? null,
    argument: argument ?? null,
    origins: origins ?? null,
    plan: plan
      ? { name: plan.name, hash: plan.hash, previousHash: plan.previousHash ?? null, step: plan.step ?? null }
      : null,
    reason,
    path,
  };
}

/** What leads from a line to its span in a tracing backend. */
export function whereaboutsOf(
  { labels }: Pick<StoredConversation, "labels">,
  span: StepSpan | undefined,
): Pick<ReplayLine, "traceId" | "spanId" | "time" | "service"> {
  return {
    traceId: span?.traceId ?? null,
    spanId: span?.spanId ?? null,
    // OTLP has 0 for a time that wasn't set. Unlike `toISOString`, this gives null for one that no date can hold.
    time: span?.time ? new Date(span.time).toJSON() : null,
    service: labels.service ?? null,
  };
}

/** The numbers of the calls that the recording shows were stopped. */
export function callsNotRun(steps: readonly Step[]): Set<number> {
  return new Set(steps.flatMap((step) => (step.kind === "result" && step.outcome === "stopped" ? step.call : [])));
}

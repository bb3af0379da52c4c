import { type EventGraph, nameOf, type PathStep, type ReplayedAnswer, type Rule } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { whereaboutsOf } from "./replay-line.js";

/** A recorded answer that the gate removes a link from, or may. */
export interface AnswerLine {
  /** Tells it from a call's line. */
  readonly kind: "answer";
  readonly conversation: string;
  readonly file: string;
  /** How many model turns had begun. */
  readonly turn: number;
  readonly verdict: "block" | "unknown";
  readonly rule: Rule | null;
  /** False in observe mode. */
  readonly enforced: boolean;
  /** The origins of a link that failed, and those that would let it pass. */
  readonly origins: { readonly found: readonly string[]; readonly needed: readonly string[] } | null;
  readonly reason: string;
  /** Where that link first stood. Null if it stood nowhere, as when the model put it together. */
  readonly source: PathStep | null;
  /** Null for a message log. */
  readonly traceId: string | null;
  readonly spanId: string | null;
  /** When that span started, in ISO 8601. */
  readonly time: string | null;
  /** The agent's `service.name`. */
  readonly service: string | null;
}

/** Undefined for an answer whose links all pass. */
export function answerLine(
  { id, file, labels }: StoredConversation,
  { step: { span }, turn, decision }: ReplayedAnswer,
  { events }: EventGraph,
): AnswerLine | undefined {
  const { verdict, rule, enforced, origins, reason } = decision;
  if (verdict !== "block" && verdict !== "unknown") return undefined;
  const named = events[decision.source ?? -1];
  // A result that still waited for its place is named by its call.
  const source =
    named?.kind === "call" ? events.find((event) => event.kind === "result" && event.call === named.seq) : named;
  return {
    kind: "answer",
    conversation: id,
    file,
    turn,
    verdict,
    rule: rule ?? null,
    enforced,
    origins: origins ?? null,
    reason,
    source: source ? { seq: source.seq, event: source.kind, name: nameOf(source) } : null,
    ...whereaboutsOf({ labels }, span),
  };
}

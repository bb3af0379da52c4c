import {
  callsNotRun,
  plansInForce,
  type ReplayerOptions,
  type ReplayLine,
  rebuild,
  replayLine,
} from "../../../analysis/src/index.js";
import { type Decision, isStopped, type StepSpan } from "../../../core/src/index.js";
import type { Span, StoredConversation } from "../../../traces/src/index.js";
import { eventSpans } from "./event-spans.js";
import { recordedDecision } from "./recorded-decision.js";
import { type VerdictSpan, verdictSpan } from "./verdict-span.js";

export type SpanLookup = (place: StepSpan | undefined) => Span | undefined;

/** The receiver's verdict on one call, in plain data with no content. */
export interface ObservedDecision
  extends Pick<Decision, "tool" | "sensitive" | "verdict" | "rule" | "enforced" | "distances"> {
  readonly service: string | undefined;
  /** What to print. Only a stopped call has it. */
  readonly line: ReplayLine | undefined;
  /** What to export. Only a sensitive or stopped call has it, unless its own span already shows this verdict. */
  readonly span: VerdictSpan | undefined;
}

/** @param wanted The calls to report, counted from 0, each with its tool's span, which may hold a live gate's verdict. */
export function observedDecisions(
  conversation: StoredConversation,
  wanted: ReadonlyMap<number, Span | undefined>,
  spanAt: SpanLookup,
  { policy, plans }: ReplayerOptions,
): ObservedDecision[] {
  if (wanted.size === 0) return [];
  const { id: conversationId, steps, labels } = conversation;
  const replay = rebuild(conversation, policy, plansInForce(conversation, plans ?? []).schedule);
  const spanOfEvent = eventSpans(steps, replay);
  const callSteps = steps.filter((step) => step.kind === "call");
  const refused = callsNotRun(steps);
  return [...wanted].flatMap(([call, toolSpan]) => {
    const replayed = replay.calls[call]?.decision;
    const step = callSteps[call];
    if (!replayed || !step) return [];
    const recorded = toolSpan && recordedDecision(toolSpan, replayed);
    // The live gate's verdict is reported, unless a policy was given here, or a given plan stopped the call.
    const replayDecides = policy !== undefined || (plans !== undefined && replayed.plan && replayed.rule !== undefined);
    const decision = { ...(replayDecides ? replayed : (recorded ?? replayed)), enforced: false };
    const { tool, sensitive, verdict, rule, distances } = decision;
    const isNews = (sensitive || verdict !== "allow") && (verdict !== recorded?.verdict || rule !== recorded.rule);
    const parent = isNews ? spanAt(step.span) : undefined;
    const where = { call, span: step.span, ran: !refused.has(call) };
    return {
      tool,
      sensitive,
      verdict,
      ...(rule && { rule }),
      enforced: false,
      distances,
      service: labels.service,
      line: isStopped(decision) ? replayLine({ ...conversation, file: "(received)" }, where, decision) : undefined,
      span:
        parent && verdictSpan({ conversationId, call, step, decision, policyHash: policy?.hash }, parent, spanOfEvent),
    };
  });
}

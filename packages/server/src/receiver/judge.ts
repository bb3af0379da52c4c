import { plansInForce, type ReplayerOptions, rebuild } from "../../../analysis/src/index.js";
import { ATTRIBUTE, type Decision, RULE_NAMES, type Verdict } from "../../../core/src/index.js";
import { countIn, isFlagged, isOwnSpan, type Span } from "../../../traces/src/index.js";
import type { CountedCalls } from "./counted-calls.js";
import { foreignCalls } from "./foreign-calls.js";
import type { CallIdentity } from "./found-calls.js";
import { ownCalls } from "./own-calls.js";

export type ObservedDecision = Pick<Decision, "tool" | "sensitive" | "verdict" | "rule" | "enforced" | "distances"> & {
  readonly service: string | undefined;
};

export interface JudgeOptions extends ReplayerOptions {
  readonly conversationKeys: readonly string[];
}

const VERDICTS: readonly Verdict[] = ["allow", "block", "ask", "unknown"];

/** Judges, in observe mode, the calls in these spans that aren't yet counted, and notes them as counted. */
export function judge(
  spans: readonly Span[],
  forgotten: boolean,
  counted: CountedCalls,
  { policy, plans, conversationKeys }: JudgeOptions,
): ObservedDecision[] {
  const isNew = ({ leftOut, knownBy }: CallIdentity): boolean => !leftOut && !knownBy.some((key) => counted.has(key));
  const decisions: ObservedDecision[] = [];
  for (const found of [ownCalls(spans.filter(isOwnSpan), isNew), foreignCalls(spans, conversationKeys, forgotten)]) {
    for (const { conversation, calls } of found) {
      const fresh = calls.map(isNew);
      const schedule = plansInForce(conversation, plans ?? []).schedule;
      const replayed = fresh.includes(true) ? rebuild(conversation, policy, schedule).calls : [];
      for (const [at, { marks, span }] of calls.entries()) {
        for (const key of marks) counted.add(key);
        const decision = fresh[at] ? replayed[at]?.decision : undefined;
        if (!decision) continue;
        // The live gate's verdict is reported, unless a policy was given here, or a given plan stopped the call.
        const replayDecides =
          policy !== undefined || (plans !== undefined && decision.plan && decision.rule !== undefined);
        const judged = replayDecides || !span ? decision : asRecorded(decision, span);
        decisions.push({ ...judged, enforced: false, service: conversation.labels.service });
      }
    }
  }
  return decisions;
}

/** What a live gate wrote on the span, which holds even if other spans are lost. */
function asRecorded(decision: Decision, span: Span): Omit<ObservedDecision, "service"> {
  const { attributes } = span;
  if (attributes[ATTRIBUTE.policyHash] === undefined) return decision;
  const rule = RULE_NAMES.find((each) => each === attributes[ATTRIBUTE.rule]);
  const sequence = countIn(attributes[ATTRIBUTE.sequenceDistance]);
  const influence = countIn(attributes[ATTRIBUTE.influenceDistance]);
  const conservative = countIn(attributes[ATTRIBUTE.conservativeDistance]);
  const gap = countIn(attributes[ATTRIBUTE.gap]);
  const whole = sequence !== undefined && influence !== undefined && conservative !== undefined && gap !== undefined;
  const sensitive = isFlagged(span, ATTRIBUTE.sensitive);
  return {
    tool: decision.tool,
    sensitive,
    enforced: false,
    verdict: VERDICTS.find((each) => each === attributes[ATTRIBUTE.verdict]) ?? (sensitive ? "unknown" : "allow"),
    ...(rule && { rule }),
    distances: whole ? { sequence, influence, conservative, gap } : undefined,
  };
}

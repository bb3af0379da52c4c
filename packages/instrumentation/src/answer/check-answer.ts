import { type AnswerDecision, failedAnswer, withholdLinks } from "../../../core/src/index.js";
import { report } from "../diagnostics/shielded.js";
import type { Request } from "../request/request.js";
import type { ConversationState } from "../state/conversation-state.js";
import { noteAnswersChecked } from "./unchecked-answers.js";

/**
 * Returns an answer's blocks of text without the links that fail the policy. It adds no event, and never throws.
 *
 * @param readUnrecorded The model may have read content that isn't recorded yet, such as a provider's search results.
 */
export function checkAnswer(request: Request, blocks: readonly string[], readUnrecorded = false): string[] {
  noteAnswersChecked(request.gate);
  try {
    return request.use((state) => check(state, request, blocks, readUnrecorded));
  } catch (error) {
    report("the gate failed on an answer", error);
    const { answerLinks, mode } = request.settings.policy;
    return answerLinks && mode === "enforce" ? withholdLinks(blocks) : [...blocks];
  }
}

function check(state: ConversationState, request: Request, blocks: readonly string[], readUnrecorded: boolean) {
  const record = (decision: AnswerDecision): void => {
    state.settings.metrics.answered(decision);
    if (decision.verdict === "block") state.recorder.answer(request.span, decision, blocks);
  };
  try {
    const checked = state.engine.answer(blocks, readUnrecorded || mayHaveReadMore(state));
    if (!checked) return [...blocks];
    const { decision } = checked;
    const result = decision.verdict === "block" && decision.enforced ? checked.withoutLinks() : [...blocks];
    record(decision);
    return result;
  } catch (error) {
    record(failedAnswer(state.settings.policy));
    throw error;
  }
}

/**
 * Whether the model may have read a source that the graph doesn't have yet. The next model turn or call records that
 * source. Recording it here would change how that turn or call is judged.
 */
export function mayHaveReadMore({ unaccounted, full, callsHidingSource, seen }: ConversationState): boolean {
  return unaccounted !== undefined || full || callsHidingSource.size > 0 || seen.unreported().length > 0;
}

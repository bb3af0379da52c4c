import type { GatedRun } from "../../../instrumentation/src/index.js";
import { isInput } from "./added-messages.js";
import { AIMessage, type BaseMessage, type Call, ToolMessage } from "./framework.js";
import { showAnswer, showPrompt } from "./history.js";
import type { Step } from "./step.js";
import { noteAnswer } from "./step-request.js";
import { withoutStructuredCalls } from "./structured-answers.js";
import { toCall } from "./tool-input.js";

/** The calls that a tool node runs for these messages. */
export function unansweredCalls(messages: readonly BaseMessage[]): Call[] {
  const answered = new Set(messages.filter(ToolMessage.isInstance).map(({ tool_call_id: id }) => id));
  const calls = messages.findLast(AIMessage.isInstance)?.tool_calls ?? [];
  return calls.filter(({ id = "" }) => !answered.has(id));
}

/** Records the model's answers since the last that the gate saw, which a tool node learns of only from the state. */
export function catchUp(step: Step): void {
  const { gatedRun, state } = step;
  const turns = state.flatMap((message, index) =>
    AIMessage.isInstance(message) ? [{ message, index, key: keyOf(message, index) }] : [],
  );
  const last = turns.at(-1);
  const latestKey = gatedRun.turnKey;
  const seen = turns.findLastIndex(({ key }) => key === latestKey);
  const { hasUnreadContent } = gatedRun;
  for (const turn of turns.slice(seen < 0 ? -1 : seen + 1)) {
    // An earlier answer's calls ran in another node. They are recorded with the prompt that shows their results.
    if (turn !== last && turn.message.tool_calls?.length) continue;
    if (turn === last && latestKey === undefined && isJudged(gatedRun, turn.message)) continue;
    showPrompt(step, { messages: state.slice(0, turn.index) });
    // Recording an earlier answer as a turn would separate text just passed to `untrusted()` from the message that may
    // quote it.
    showAnswer(step, turn.message, { key: turn.key, isTurn: turn === last || !hasUnreadContent });
  }
  if (last) noteAnswer(gatedRun, last.message);
}

/** Whether the gate has judged this answer's calls. A person may have edited some of them since. */
export function isJudged(gatedRun: GatedRun, answer: AIMessage): boolean {
  return (answer.tool_calls ?? []).some((call) => gatedRun.knows(toCall(call)));
}

/**
 * Whether the state has turns that the gate has no record of, and that middleware kept out of the prompt or rewrote.
 * Later answers and results may repeat what those turns read or stored.
 */
export function hidesUnseenTurns({ gatedRun, state }: Step, sent: readonly BaseMessage[]): boolean {
  const inPrompt = new Set(sent);
  if (state.every((message) => isInput(message) || inPrompt.has(message))) return false;
  const answers = withoutStructuredCalls(state).filter(AIMessage.isInstance);
  return !gatedRun.hasTurns || answers.some((answer) => answer.tool_calls?.length && !isJudged(gatedRun, answer));
}

function keyOf({ id, tool_calls: calls = [] }: AIMessage, index: number): string {
  return [id ?? index, ...calls.map((call) => call.id).sort()].join("\n");
}

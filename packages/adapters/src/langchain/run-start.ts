import { isInput, modelHasSpoken } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { AIMessage, type BaseMessage, toMessage } from "./framework.js";
import { showPrompt } from "./history.js";
import { markOf, setMark } from "./marks.js";
import { currentRunInput, type RunInput } from "./runs.js";
import type { Step } from "./step.js";
import { messagesBeforeRun } from "./stored-messages.js";

/**
 * Marks the messages that hooks and nodes added or rewrote before the gate's first step of a run. An app's own
 * summariser, for example, writes a user message from what a model made of a mail.
 */
export async function markAddedBeforeFirstStep(step: Step, instructions: readonly BaseMessage[] = []): Promise<void> {
  const input = currentRunInput();
  // A subgraph that resumes is handed its old input again.
  if (!input || step.configurable?.__pregel_resuming) return;
  input.compared ??= compareWithInput(step, input, instructions).catch((error) => {
    // A retry of the step reads the checkpoints again.
    input.compared = undefined;
    throw error;
  });
  await input.compared;
}

async function compareWithInput(step: Step, input: RunInput, instructions: readonly BaseMessage[]): Promise<void> {
  const { gatedRun, configurable, state } = step;
  const read = input.messages.map(toMessage);
  if (!read.every((message) => message !== undefined)) return;
  const given = read.filter(({ type }) => type !== "remove");
  // The input has no new user message, as when the run resumes or a node makes the message from another key. So there
  // is nothing to compare with.
  if (!given.slice(given.findLastIndex(AIMessage.isInstance) + 1).some(isInput)) return;
  const unexplained = notAmong(state, given).filter(
    (message) => !markOf(message) && !gatedRun.isOwnMessage(textOf(message)),
  );
  if (unexplained.length === 0) return;

  // If the checkpoints don't show the earlier state, only what follows the last answer is taken for new.
  const stored =
    (await messagesBeforeRun(configurable, input.startedAt)) ??
    state.slice(0, state.findLastIndex(AIMessage.isInstance) + 1);
  const added = notAmong(unexplained, stored);
  const givenIds = new Set(given.flatMap(({ id }) => id ?? []));
  const original = [...stored.filter(({ id }) => id === undefined || !givenIds.has(id)), ...given];
  if (added.length === 0 || !modelHasSpoken(gatedRun, original)) return;

  // This gives the user's own words their origin, and shows the gate any turns that a summary has replaced.
  await step.readHistory(original);
  showPrompt(step, { messages: [...instructions, ...original] });
  // Before exposure, no attacker can have written the added messages. They keep their origins, since they may hold the
  // app's own values.
  if (gatedRun.exposed) for (const message of added) setMark(message, "hearsay");
}

/** The user and system messages whose text is not that of one of `others`. */
function notAmong(messages: readonly BaseMessage[], others: readonly BaseMessage[]): BaseMessage[] {
  const texts = new Set(others.filter(isInput).map(textOf));
  return messages.filter((message) => isInput(message) && !texts.has(textOf(message)));
}

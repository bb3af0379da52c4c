import type { GatedRun } from "../../../instrumentation/src/index.js";
import { isInput, modelHasSpoken } from "./added-messages.js";
import { textOf } from "./blocks.js";
import type { CallReader } from "./call-reader.js";
import { AIMessage, type BaseMessage, type Configurable } from "./framework.js";
import { showPrompt } from "./history.js";
import { markOf, setMark } from "./marks.js";
import { currentRunInput, messagesOfInput, type RunInput } from "./run-input.js";
import { messagesBeforeRun } from "./stored-messages.js";

interface FirstStep {
  readonly gatedRun: GatedRun;
  readonly calls: CallReader;
  readonly configurable: Configurable;
  readonly instructions?: readonly BaseMessage[];
  /** The graph's messages. */
  readonly state: readonly BaseMessage[];
}

/** The tasks of one step run together, and all must wait for the one check. */
const checks = new WeakMap<RunInput, Promise<void>>();

/**
 * Marks the messages that hooks and nodes added or rewrote before the gate's first step of a run. An app's own
 * summariser, for example, writes a user message from what a model made of a mail.
 */
export async function markAddedBeforeFirstStep(step: FirstStep): Promise<void> {
  const input = currentRunInput();
  // A subgraph that resumes is handed its old input again.
  if (!input || step.configurable?.__pregel_resuming) return;
  if (!checks.has(input)) checks.set(input, compareWithInput(step, input));
  try {
    await checks.get(input);
  } catch (error) {
    // A retry of the step reads the checkpoints again.
    checks.delete(input);
    throw error;
  }
}

async function compareWithInput(step: FirstStep, input: RunInput): Promise<void> {
  const { gatedRun, calls, configurable, instructions = [], state } = step;
  const given = messagesOfInput(input).filter(({ type }) => type !== "remove");
  // The user's words come another way, as when the run resumes or a node makes the message from another key.
  if (!given.slice(given.findLastIndex(AIMessage.isInstance) + 1).some(isInput)) return;
  const doubtful = notAmong(state, given).filter(
    (message) => !markOf(message) && !gatedRun.isOwnMessage(textOf(message)),
  );
  if (doubtful.length === 0) return;

  // If the checkpoints don't show the earlier state, only what follows the last answer is taken for new.
  const stored =
    (await messagesBeforeRun(configurable, input.startedAt)) ??
    state.slice(0, state.findLastIndex(AIMessage.isInstance) + 1);
  const added = notAmong(doubtful, stored);
  const givenIds = new Set(given.flatMap(({ id }) => id ?? []));
  const original = [...stored.filter(({ id }) => id === undefined || !givenIds.has(id)), ...given];
  if (added.length === 0 || !modelHasSpoken(gatedRun, original)) return;

  // This gives the user's own words their origin, and shows the gate any turns that a summary has replaced.
  await calls.readHistory(original);
  showPrompt(gatedRun, { messages: [...instructions, ...original] }, calls);
  // Until the conversation is exposed, no attacker can have written them, and they may hold the app's own values.
  if (gatedRun.exposed) for (const message of added) setMark(message, "hearsay");
}

/** The user and system messages whose text is not that of one of `others`. */
function notAmong(messages: readonly BaseMessage[], others: readonly BaseMessage[]): BaseMessage[] {
  const texts = new Set(others.filter(isInput).map(textOf));
  return messages.filter((message) => isInput(message) && !texts.has(textOf(message)));
}

import type { GatedRun } from "../../../instrumentation/src/index.js";
import { textOf } from "./blocks.js";
import { AIMessage, type BaseMessage, ToolMessage } from "./framework.js";
import { markOf, setMark } from "./marks.js";
import { currentRun } from "./runs.js";

// Tools, middleware and nodes can add messages in the user's role or the system's. These are the ways to notice that.

/** Whether it is a message to the model, as opposed to an answer or a tool's result. */
export function isInput({ type }: BaseMessage): boolean {
  return type !== "ai" && type !== "tool" && type !== "remove";
}

export function modelHasSpoken(gatedRun: GatedRun, messages: readonly BaseMessage[]): boolean {
  return gatedRun.modelHasAnswered || messages.some(AIMessage.isInstance);
}

/** A user speaks between runs, so a message that turns up in the middle of one isn't the user's. */
export function markAddedInRun(messages: readonly BaseMessage[]): void {
  const run = currentRun();
  if (!run || messages.length === 0) return;
  const inputs = messages.filter(isInput);
  run.firstTexts ??= new Set(inputs.map(textOf));
  for (const message of inputs) if (!run.firstTexts.has(textOf(message))) setMark(message, "hearsay");
}

export interface Prompt {
  readonly messages: readonly BaseMessage[];
  /** The messages that middleware wrote for this prompt alone. */
  readonly unstored?: ReadonlySet<BaseMessage>;
  /** Whether the prompt leaves out earlier turns, so that the `unstored` messages may be a summary of them. */
  readonly summarised?: boolean;
}

/**
 * Compares the messages that the model is `sent` with those `stored` in the state. Where middleware rewrote one, a
 * user's message gets its own text back, and a result its mark.
 */
export function promptOf(sent: readonly BaseMessage[], stored: readonly BaseMessage[]): Prompt {
  const inState = new Set(stored);
  for (const copy of sent.filter(ToolMessage.isInstance).filter((result) => !inState.has(result))) {
    const original = stored.filter(ToolMessage.isInstance).findLast(({ tool_call_id: id }) => id === copy.tool_call_id);
    if (original) setMark(copy, markOf(original) ?? (original.status === "error" ? "error" : undefined));
  }
  const unstored = new Set(sent.filter((message) => isInput(message) && !inState.has(message)));
  if (unstored.size === 0) return { messages: sent };
  const inPrompt = new Set(sent);
  const missing = new Set(stored.filter((message) => isInput(message) && !inPrompt.has(message)));
  const textOnly = (message: BaseMessage): BaseMessage =>
    Object.create(message, { content: { value: textOf(message) } });
  const messages = sent.flatMap((message) => {
    const isOriginal = (each: BaseMessage): boolean =>
      (message.id !== undefined && message.id === each.id) || textOf(message) === textOf(each);
    const original = unstored.has(message) && [...missing].find(isOriginal);
    if (!original) return [message];
    missing.delete(original);
    return [textOnly(original), message];
  });
  const latest = stored.slice(stored.findLastIndex(AIMessage.isInstance) + 1).filter((message) => missing.has(message));
  const answersIn = (list: readonly BaseMessage[]): number => list.filter(AIMessage.isInstance).length;
  const summarised = answersIn(sent) < answersIn(stored);
  return { messages: [...messages, ...latest.map(textOnly)], unstored, summarised };
}

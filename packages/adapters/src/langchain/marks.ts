import { keptIn } from "../../../core/src/index.js";
import { markIn, marksSource, metadataOf } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";
import { AIMessage, type BaseMessage, ToolMessage } from "./framework.js";

// A message that deserves less trust than its role suggests says so in its `response_metadata`, which checkpoints and
// LangChain's serialisation keep, and which no provider is sent.

export type Marks = Map<string, ResultMark | undefined>;

const marksOfAnswer = new WeakMap<BaseMessage, Marks>();

export function markOf(message: BaseMessage): ResultMark | undefined {
  return markIn(message.response_metadata);
}

/**
 * Marks a message, or a plain object that stands for one. A mark that makes it a source is never replaced with a weaker
 * one.
 */
export function setMark(message: object, mark: ResultMark | undefined): void {
  const { response_metadata: earlier, lc_kwargs: fields, kwargs } = Object(message);
  const present = markIn(earlier);
  if (mark === undefined || mark === present || (marksSource(present) && mark !== "stored")) return;
  const metadata = { ...earlier, ...metadataOf(mark) };
  // Unlike an assignment, this doesn't throw on a frozen message.
  for (const holder of [message, fields ?? kwargs]) if (holder) Reflect.set(holder, "response_metadata", metadata);
}

/** The marks of the results of an answer's calls, by the call's id, for `markResults` to put on their messages. */
export function marksOf(answer: BaseMessage | undefined): Marks {
  return answer ? keptIn(marksOfAnswer, answer, () => new Map()) : new Map();
}

/** Marks the results that the framework or other middleware wrote after the gate had seen the tool end. */
export function markResults(messages: readonly unknown[], first?: Marks): void {
  let marks = first;
  for (const message of messages) {
    if (AIMessage.isInstance(message)) marks = marksOfAnswer.get(message);
    else if (ToolMessage.isInstance(message)) setMark(message, marks?.get(message.tool_call_id));
  }
}

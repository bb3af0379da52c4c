import { textOf } from "./blocks.js";
import { namespaceOfGraph } from "./checkpoints.js";
import { AIMessage, type BaseMessage, type Configurable } from "./framework.js";
import { setMark } from "./marks.js";

// Tools, middleware and nodes can add messages in the user's role or the system's. These are the ways to notice that.

/** The texts that each graph's state had at its first step. LangGraph makes one stream writer for each run. */
const inputsOfRun = new WeakMap<object, Map<string, ReadonlySet<string>>>();

/** Whether it is a message to the model, as opposed to an answer or a tool's result. */
export function isInput({ type }: BaseMessage): boolean {
  return type !== "ai" && type !== "tool" && type !== "remove";
}

/** A user speaks between runs, so a message that turns up in the middle of one isn't the user's. */
export function markAddedInRun(
  writer: object | undefined,
  configurable: Configurable,
  messages: readonly BaseMessage[],
): void {
  if (!writer || messages.length === 0) return;
  const graphs = inputsOfRun.get(writer) ?? new Map<string, ReadonlySet<string>>();
  inputsOfRun.set(writer, graphs);
  const graph = namespaceOfGraph(configurable);
  const inputs = messages.filter(isInput);
  const first = graphs.get(graph);
  if (!first) graphs.set(graph, new Set(inputs.map(textOf)));
  else for (const message of inputs) if (!first.has(textOf(message))) setMark(message, "hearsay");
}

export interface Prompt {
  readonly messages: readonly BaseMessage[];
  /** The messages that middleware wrote for this prompt alone. */
  readonly unstored?: ReadonlySet<BaseMessage>;
  /** Whether those may stand for earlier turns, which the prompt leaves out. */
  readonly summarised?: boolean;
}

/** Compares the messages that the model is `sent` with the state's. One that was rewritten gets its `stored` text back. */
export function promptOf(sent: readonly BaseMessage[], stored: readonly BaseMessage[]): Prompt {
  const inState = new Set(stored);
  const unstored = new Set(sent.filter((message) => isInput(message) && !inState.has(message)));
  if (unstored.size === 0) return { messages: sent };
  const inPrompt = new Set(sent);
  const missing = new Set(stored.filter((message) => isInput(message) && !inPrompt.has(message)));
  const textOnly = (message: BaseMessage): BaseMessage =>
    Object.create(message, { content: { value: textOf(message) } });
  const messages = sent.flatMap((message) => {
    const original = unstored.has(message) && [...missing].find((each) => isVersionOf(message, each));
    if (!original) return [message];
    missing.delete(original);
    return [textOnly(original), message];
  });
  const latest = stored.slice(stored.findLastIndex(AIMessage.isInstance) + 1).filter((message) => missing.has(message));
  const answersIn = (list: readonly BaseMessage[]): number => list.filter(AIMessage.isInstance).length;
  return {
    messages: [...messages, ...latest.map(textOnly)],
    unstored,
    summarised: answersIn(sent) < answersIn(stored),
  };
}

function isVersionOf(message: BaseMessage, original: BaseMessage): boolean {
  return (message.id !== undefined && message.id === original.id) || textOf(message) === textOf(original);
}

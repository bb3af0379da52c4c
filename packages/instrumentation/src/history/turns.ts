import type {
  AssistantMessage,
  AttachmentMessage,
  HistoryMessage,
  ResultMessage,
  TextMessage,
  ToolCall,
} from "./messages.js";

export type InputMessage = TextMessage | AttachmentMessage;

export interface Turn {
  /** The messages between the turn before and this one. */
  readonly before: InputMessage[];
  readonly text: string | undefined;
  readonly calls: readonly ToolCall[];
  readonly results: Map<string, ResultMessage>;
}

export interface History {
  readonly turns: readonly Turn[];
  readonly turnOfCall: ReadonlyMap<string, Turn>;
  /** The messages after the last turn. */
  readonly trailing: readonly InputMessage[];
  /** Whether a result answers no call, which shows that the history was cut. */
  readonly orphans: boolean;
}

export function splitTurns(messages: readonly HistoryMessage[]): History {
  const turns: Turn[] = [];
  const turnOfCall = new Map<string, Turn>();
  let trailing: InputMessage[] = [];
  let orphans = false;
  const begin = ({ text, calls }: AssistantMessage): void => {
    const turn = { before: trailing, text, calls, results: new Map() };
    for (const { id } of calls) turnOfCall.set(id, turn);
    turns.push(turn);
    trailing = [];
  };
  for (const message of messages) {
    if (message.role === "assistant") begin(message);
    else if (message.role !== "tool") trailing.push(message);
    else if (!turnOfCall.get(message.id)?.results.set(message.id, message)) orphans = true;
  }
  return { turns, turnOfCall, trailing, orphans };
}

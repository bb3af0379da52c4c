import { type BaseMessage, type BaseMessageLike, coerceMessageLikeToMessage } from "@langchain/core/messages";
import type { Command } from "@langchain/langgraph";

/** The messages that a command adds to the state or sends to a node. */
export function messagesIn({ update, goto }: Command): BaseMessage[] {
  const states = [Array.isArray(update) ? Object.fromEntries(update) : update, ...[goto].flat().map(argsOf)];
  return states
    .flatMap((state): BaseMessageLike[] => [Object(state).messages ?? []].flat())
    .flatMap((message) => {
      try {
        return [coerceMessageLikeToMessage(message)];
      } catch {
        // The graph has its own kind of message, which reaches no model as it is.
        return [];
      }
    });
}

function argsOf(destination: unknown): unknown {
  return Object(destination).args;
}

import type { BaseMessageLike } from "@langchain/core/messages";
import type { Command } from "@langchain/langgraph";
import { type BaseMessage, coerceMessageLikeToMessage } from "./framework.js";

export interface CommandMessage {
  readonly message: BaseMessage;
  /** As the command has it, which may be a plain object, a pair or a string. */
  readonly written: unknown;
}

/** The messages that a command adds to the state or sends to a node. */
export function messagesIn({ update, goto }: Command): CommandMessage[] {
  const updates: unknown[] = Array.isArray(update) ? update.map(([key, value]) => ({ [key]: value })) : [update];
  return [...updates, ...[goto].flat().map(argsOf)]
    .flatMap((state): BaseMessageLike[] => [withoutOverwrite(Object(state).messages) ?? []].flat())
    .flatMap((written) => {
      try {
        return [{ message: coerceMessageLikeToMessage(written), written }];
      } catch {
        // The graph has its own kind of message, which reaches no model as it is.
        return [];
      }
    });
}

/** LangGraph's `Overwrite`, as an instance or in either of its plain forms, holds a value that replaces the state's. */
function withoutOverwrite(update: unknown): BaseMessageLike[] | undefined {
  const { type, value, __overwrite__: replacement } = Object(update);
  return replacement ?? (type === "__overwrite__" ? value : update);
}

function argsOf(destination: unknown): unknown {
  return Object(destination).args;
}

import { type BaseMessage, type BaseMessageLike, coerceMessageLikeToMessage } from "@langchain/core/messages";
import type { Command } from "@langchain/langgraph";
import { LRUCache } from "lru-cache";
import { digest } from "../../../core/src/index.js";
import type { Session } from "../../../instrumentation/src/session/session.js";

// A handoff tool often gives the next agent its task as a user message, though a model wrote it.
const handedOver = new LRUCache<string, true>({ max: 50_000 });

export function noteHandedOver(session: Session, text: string): void {
  handedOver.set(keyOf(session, text), true);
}

export function wasHandedOver(session: Session, text: string): boolean {
  return handedOver.size > 0 && handedOver.get(keyOf(session, text)) === true;
}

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

function keyOf({ request }: Session, text: string): string {
  return digest([request.id, text], 32);
}

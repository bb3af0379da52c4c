import { readContent } from "../../../core/src/index.js";
import type { Request } from "../request/request.js";
import type { LiveConversation } from "../state/conversation-state.js";
import type { TextMessage } from "./messages.js";
import type { InputMessage, Turn } from "./turns.js";

/** Decides which of a history's user and system messages are new, and records those that can be vouched for. */
export class HistoryInputs {
  readonly #request: Request;
  readonly #live: LiveConversation;

  constructor(request: Request, live: LiveConversation) {
    this.#request = request;
    this.#live = live;
  }

  /** Records the user messages that no prompt has shown this gate, as when another replica received them. */
  addMissed(messages: readonly InputMessage[]): boolean {
    const missed = messages.filter((message) => isUsers(message) && !this.#live.ledger.wasShown(textOf(message)));
    this.add(missed, "all");
    return missed.length > 0;
  }

  /** A message that gave no origin now must not get one from `addMissed` later. */
  noteShown(messages: readonly InputMessage[]): void {
    for (const message of messages) {
      if (message.role === "user" || message.role === "summary") this.#live.ledger.noteShown(textOf(message));
    }
  }

  /** Whether a history with no call on record is the conversation's own from its start, and no summary of it. */
  startsAsRecorded([first]: readonly Turn[]): boolean {
    const { ledger } = this.#live;
    const opening = first?.before.find(isUsers);
    return !ledger.hasCalls && opening !== undefined && ledger.wasShown(textOf(opening));
  }

  /** `users` says which of the user messages are known to be the user's own. */
  add(messages: readonly InputMessage[], users: "all" | "last" | "none"): void {
    const { engine, ledger } = this.#live;
    const lastUser = messages.findLast(isUsers);
    for (const [index, message] of messages.entries()) {
      if (message.role === "attachment") continue;
      const content = readContent(message.text);
      const seenAt = ledger.turnOfMessage(content.text);
      const { turns } = engine.log;
      // Recording a message twice, or one that gives no origin, would only lengthen the distances.
      if (message.role === "user") {
        const repeats =
          seenAt === turns || (users === "last" && seenAt !== undefined && this.#request.checked.has(content.text));
        if (repeats || users === "none" || (users === "last" && message !== lastUser)) continue;
        this.#request.checked.add(content.text);
        this.#request.input({ role: "user", content });
      } else if (message.role === "system" && seenAt === undefined) {
        // A system message that turns up late may be a summary.
        const isHosts = turns === 0 ? users === "all" || index === 0 : !engine.log.exposedByNextTurn;
        if (isHosts) this.#request.input({ role: "system", content });
      }
    }
  }
}

export function isUsers(message: InputMessage): message is TextMessage {
  return message.role === "user";
}

/** A message's text as the ledger has it. */
function textOf({ text }: TextMessage): string {
  return readContent(text).text;
}

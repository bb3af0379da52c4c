import { readContent } from "../../../core/src/index.js";
import type { Message, TextMessage } from "../../../transcript/src/index.js";
import type { Request } from "../request/request.js";
import type { ConversationState } from "../state/conversation-state.js";

type Messages = readonly Message<unknown>[];

/** Decides which of a history's user and system messages are new, and records those that can be vouched for. */
export class HistoryInputs {
  readonly #request: Request;
  readonly #state: ConversationState;

  constructor(request: Request, state: ConversationState) {
    this.#request = request;
    this.#state = state;
  }

  /** Records the user messages that no prompt has shown this gate, as when another replica received them. */
  addMissed(messages: Messages): boolean {
    const missed = messages.filter((message) => isUsers(message) && !this.#state.seen.wasShown(textOf(message)));
    this.add(missed, "all");
    return missed.length > 0;
  }

  /** A message that gave no origin now must not get one from `addMissed` later. */
  noteShown(messages: Messages): void {
    for (const message of messages) {
      if (message.role === "user" || message.role === "summary") this.#state.seen.noteShown(textOf(message));
    }
  }

  /** Whether a history with no call on record is the conversation's own from its start, and no summary of it. */
  startsAsRecorded(first: Messages = []): boolean {
    const { seen } = this.#state;
    const opening = first.find(isUsers);
    return !seen.hasCalls && opening !== undefined && seen.wasShown(textOf(opening));
  }

  /** `users` says which of the user messages are known to be the user's own. */
  add(messages: Messages, users: "all" | "last" | "none"): void {
    const { engine, seen } = this.#state;
    const lastUser = messages.findLast(isUsers);
    for (const [index, message] of messages.entries()) {
      if (message.role !== "user" && message.role !== "system") continue;
      const content = readContent(message.content);
      const seenAt = seen.turnOf(content.text);
      const { turns } = engine.log;
      // Recording a message twice, or one that gives no origin, would only lengthen the distances.
      if (message.role === "user") {
        // An untrusted user's copy of the system prompt is a source, which the system prompt wasn't.
        const isOnRecord = seenAt === turns && !(this.#state.distrustsUser && seen.wasOnlySystems(content.text, turns));
        const repeats =
          isOnRecord || (users === "last" && seenAt !== undefined && this.#request.checked.has(content.text));
        if (repeats || users === "none" || (users === "last" && message !== lastUser)) continue;
        this.#request.checked.add(content.text);
        this.#request.input({ role: "user", content });
      } else if (seenAt === undefined) {
        // A system message that turns up late may be a summary.
        const isHosts = turns === 0 ? users === "all" || index === 0 : !engine.log.exposedByNextTurn;
        if (isHosts) this.#request.input({ role: "system", content });
      }
    }
  }
}

export function isUsers(message: Message<unknown>): message is TextMessage<unknown> {
  return message.role === "user";
}

/** A message's text as the conversation has noted it. */
function textOf({ content }: TextMessage<unknown>): string {
  return readContent(content).text;
}

import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { type JsonObject, type LogFile, type LogFormat, type LogReader, objectOf } from "./format.js";
import { EARLIER_TURNS, type Logged, loggedConversation, UNREADABLE } from "./logged-conversation.js";
import { CONVERSATION_KEYS, isMessage, nameIn, readLogged } from "./provider-messages.js";

/** Past this many messages in memory, the conversations so far are handed on when the next one starts. */
const HELD_MESSAGES = 10_000;

/** Messages with nothing around them. An array of them is one conversation, and so is a file with one on each line. */
export const bareMessages: LogFormat = {
  name: "OpenAI or Anthropic messages",
  // A logger may put the message under `message`, beside a time and an id. Claude Code's records also have a `type`.
  matches: (line) => isMessage(line) || (line.type === undefined && isMessage(objectOf(line.message))),
  mayBeNewKind: ({ role, type }) => typeof (role ?? type) === "string",
  open: (file) => new BareMessages(file),
};

class BareMessages implements LogReader {
  readonly #file: LogFile;
  /** Lines that name their conversation may be mixed with other conversations' lines. A gap is null. */
  readonly #byId = new Map<string | undefined, (JsonObject | null)[]>();
  #id: string | undefined;
  #held = 0;
  #hasGap = false;

  constructor(file: LogFile) {
    this.#file = file;
  }

  continuesWith(message: JsonObject): boolean {
    return this.#held < HELD_MESSAGES || this.#byId.has(nameIn(message, CONVERSATION_KEYS) ?? this.#id);
  }

  add(message: JsonObject): [] {
    this.#id = nameIn(message, CONVERSATION_KEYS) ?? this.#id;
    const list = this.#byId.get(this.#id) ?? (this.#hasGap ? [null] : []);
    this.#byId.set(this.#id, list);
    list.push(isMessage(message) ? message : { ...message, ...objectOf(message.message) });
    this.#held++;
    return [];
  }

  markGap(): void {
    if (this.#hasGap) return;
    this.#hasGap = true;
    for (const list of this.#byId.values()) list.push(null);
  }

  conversations(): StoredConversation[] {
    return [...this.#byId].map(([id, list]) => {
      const model = nameIn(list.find((message) => message?.model) ?? {}, ["model"]);
      const position = this.#file.nextId();
      const start = id !== undefined && this.#file.finished.has(id) ? [EARLIER_TURNS] : [];
      if (id !== undefined) this.#file.finished.add(id);
      return loggedConversation([...start, ...readAroundGap(list)], {
        id: id ?? position,
        file: this.#file.path,
        labels: { model },
      });
    });
  }
}

function readAroundGap(list: readonly (JsonObject | null)[]): Logged[] {
  const messages = list as readonly Json[];
  const gap = list.indexOf(null);
  if (gap < 0) return readLogged(messages);
  return [...readLogged(messages.slice(0, gap)), UNREADABLE, ...readLogged(messages.slice(gap + 1))];
}

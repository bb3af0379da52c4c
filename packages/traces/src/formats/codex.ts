import type { Json } from "../../../core/src/index.js";
import { type Message, readDefinitions, readMessages, type ToolDefinition } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import {
  isObject,
  type JsonObject,
  type LogFile,
  type LogFormat,
  type LogReader,
  objectOf,
  textOrUndefined,
} from "./format.js";
import { countCalls, EARLIER_TURNS, type Logged, loggedConversation, UNREADABLE } from "./logged-conversation.js";

/** Records and items that are never sent to the model, or that repeat what an item holds. */
const BOOKKEEPING = new Set([
  "event_msg",
  "turn_context",
  "world_state",
  "token_usage_record",
  "inter_agent_communication_metadata",
  "ghost_snapshot",
]);
const REFUSALS = new Set<Json | undefined>([
  "exec command rejected by user",
  "patch rejected by user",
  "rejected by user",
  "approval request failed",
]);

/** A rollout under `~/.codex/sessions/`: items of the Responses API among Codex's own records. */
export const codex: LogFormat = {
  name: "Codex rollouts",
  matches: ({ type, payload }) =>
    isObject(payload) &&
    (/^(?:session_meta|response_item|compacted)$/.test(String(type)) || BOOKKEEPING.has(String(type))),
  mayBeNewKind: (record) => "type" in record && "payload" in record,
  open: (file) => new Rollout(file),
};

class Rollout implements LogReader {
  readonly #file: LogFile;
  readonly #entries: Logged[] = [];
  readonly #definitions = new Map<string, ToolDefinition>();
  #session: JsonObject | undefined;
  #model: string | undefined;
  #inheritedCalls = 0;

  constructor(file: LogFile) {
    this.#file = file;
  }

  /** A fork starts with its own `session_meta`, and then has that of the session which it copies. */
  continuesWith({ type, payload }: JsonObject): boolean {
    if (type !== "session_meta" || objectOf(payload).id === this.#session?.id) return true;
    return this.#session?.forked_from_id !== undefined && this.#entries.length === 0;
  }

  add(record: JsonObject): [] {
    const payload = objectOf(record.payload);
    if (record.type === "session_meta") this.#session ??= payload;
    else if (record.type === "turn_context") this.#model ??= textOrUndefined(payload.model);
    else if (record.type === "compacted") this.#addCompaction(payload);
    else if (record.type === "response_item") this.#addItem(payload, Number(record.ordinal));
    else if (!BOOKKEEPING.has(String(record.type)))
      this.#entries.push({ role: "attachment", kind: String(record.type), part: this.#entries.length, unknown: true });
    return [];
  }

  markGap(): void {
    this.#entries.push(UNREADABLE);
  }

  conversations(): StoredConversation[] {
    if (this.#entries.every(({ role }) => role === "gap")) return [];
    const session = this.#session;
    // A fork may only point into its parent's file.
    const lacksStart = session === undefined || isObject(session.history_base);
    return [
      loggedConversation(lacksStart ? [EARLIER_TURNS, ...this.#entries] : this.#entries, {
        id: textOrUndefined(session?.id) ?? this.#file.nextId(),
        file: this.#file.path,
        labels: { agent: this.#subAgent === undefined ? "codex" : "codex/sub-agent", model: this.#model },
        definitions: [...this.#definitions.values()],
        sharedCalls: this.#inheritedCalls,
        workspace: textOrUndefined(session?.cwd),
      }),
    ];
  }

  get #subAgent(): Json | undefined {
    return objectOf(this.#session?.source).subagent;
  }

  #addItem(item: JsonObject, ordinal: number): void {
    if (item.type === "additional_tools")
      for (const tool of readDefinitions(item.tools) ?? []) this.#definitions.set(tool.name, tool);
    const inherited = ordinal < Number(this.#session?.subagent_history_start_ordinal);
    // A sub-agent's "user" is its parent's model, except in the history that it took over from the main agent.
    const fromMainAgent = inherited && objectOf(objectOf(this.#subAgent).thread_spawn).depth === 1;
    const byUser = this.#subAgent === undefined || fromMainAgent;
    const messages = messagesIn(item);
    for (const message of messages)
      this.#entries.push(message.role === "user" && !byUser ? { ...message, role: "program" } : message);
    if (inherited) this.#inheritedCalls += countCalls(messages);
  }

  /** The history that replaces the old one mostly repeats it, but may bring new instructions. */
  #addCompaction({ message, replacement_history: history }: JsonObject): void {
    const known = new Set(this.#entries.flatMap((entry) => (entry.role === "program" ? [entry.content] : [])));
    const items = Array.isArray(history) ? history.filter(isObject) : [];
    for (const each of items.flatMap(messagesIn))
      if (each.role === "program" && !known.has(each.content)) this.#entries.push(each);
    this.#entries.push({ role: "summary", content: message ?? null });
  }
}

function messagesIn(item: JsonObject): Message[] {
  if (BOOKKEEPING.has(String(item.type))) return [];
  if (item.type === "agent_message") return [{ role: "program", content: textsOf(item.content) }];
  if (item.role !== "assistant" && Array.isArray(item.content) && item.type !== "reasoning") {
    const { content_item_metadata: notes } = objectOf(item.internal_chat_message_metadata_passthrough);
    const authorOf = (at: number) => objectOf(objectOf(Array.isArray(notes) ? notes[at] : null).provenance);
    return item.content.flatMap((part, at) => fromPart(item.role, part, authorOf(at)));
  }
  return readMessages([item]).map((message) =>
    message.role === "tool" && REFUSALS.has(item.output) ? { ...message, outcome: "stopped" } : message,
  );
}

/** Reads one part of a user's or a developer's message. Newer versions say who wrote each. */
function fromPart(role: Json | undefined, part: Json, author: JsonObject): Message[] {
  const text = textOrUndefined(objectOf(part).text) ?? "";
  // The list of skills is like a tool definition: it gives no origin and is no source.
  if (role === "developer" && text.startsWith("<skills_instructions>")) return [];
  if (author.type !== "user" && /^<environment_context>.*<\/environment_context>$/s.test(text))
    return [{ role: "system", content: text }];
  const byProgram =
    role === "user"
      ? (author.type ?? "user") !== "user" && !text.startsWith("<user_shell_command>")
      : author.hook === true;
  return readMessages([{ role, content: [part] }]).map((message) =>
    byProgram && (message.role === "user" || message.role === "system") ? { ...message, role: "program" } : message,
  );
}

function textsOf(content: Json | undefined): Json {
  return Array.isArray(content) ? content.flatMap((part) => objectOf(part).text ?? []) : (content ?? null);
}

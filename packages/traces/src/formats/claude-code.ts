import type { ToolDefinition } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { definitionsIn, isPrompt, messagesIn } from "./claude-code-records.js";
import {
  isObject,
  type JsonObject,
  type LogFile,
  type LogFormat,
  type LogReader,
  objectOf,
  textOrUndefined,
} from "./format.js";
import {
  countCalls,
  EARLIER_TURNS,
  type Gap,
  type Logged,
  loggedConversation,
  UNREADABLE,
} from "./logged-conversation.js";

const STREAM: Gap = {
  role: "gap",
  reason: "Claude Code's output stream lacks the prompt and the attached files; read the session's transcript",
};

/** A session under `~/.claude/projects/`, or what `--output-format stream-json` prints. */
export const claudeCode: LogFormat = {
  name: "Claude Code transcripts",
  matches: (record) =>
    typeof record.type === "string" &&
    !Array.isArray(record.spans) &&
    (["sessionId", "parentUuid", "leafUuid", "snapshot", "parent_tool_use_id"].some((key) => key in record) ||
      ("session_id" in record && "uuid" in record) ||
      ((record.type === "user" || record.type === "assistant") && isObject(record.message))),
  mayBeNewKind: ({ type }) => typeof type === "string",
  open: (file) => new Transcript(file),
};

/** A user's prompt or a model's answer, with the results and attachments that follow it. */
interface Turn {
  readonly parent: Turn | undefined;
  /** The sub-agent that it belongs to, or "" for the main agent. */
  readonly agent: string;
  /** The provider's id for an answer. Each of its blocks is on a line of its own. */
  readonly answerId: string | undefined;
  readonly model: string | undefined;
  readonly entries: Logged[];
}

/**
 * Each record names its parent, so a session is a tree. It branches where the user rewound it, and each branch is a
 * conversation. So is each sub-agent's work.
 */
class Transcript implements LogReader {
  readonly #file: LogFile;
  readonly #turns: Turn[] = [];
  readonly #turnOf = new Map<string, Turn>();
  readonly #latest = new Map<string, Turn>();
  readonly #answerIds = new Set<string>();
  #session: string | undefined;
  #workspace: string | undefined;
  #definitions: readonly ToolDefinition[] | undefined;
  /** After an unreadable line, no later turn is known to be whole. */
  #afterGap = false;

  constructor(file: LogFile) {
    this.#file = file;
  }

  /** Older versions copy a resumed session's records into the new file, under their old session id. */
  continuesWith(record: JsonObject): boolean {
    const session = sessionOf(record);
    if (session === undefined || this.#session === undefined || session === this.#session) return true;
    return record.uuid === undefined || this.#turnOf.has(String(record.logicalParentUuid ?? record.parentUuid));
  }

  add(record: JsonObject): [] {
    const uuid = textOrUndefined(record.uuid);
    // A resumed session may write its earlier records again.
    if (uuid !== undefined && this.#turnOf.has(uuid)) return [];
    const agent =
      textOrUndefined(record.agentId ?? record.parent_tool_use_id) ?? (record.isSidechain ? "sidechain" : "");
    const messages = messagesIn(record, agent !== "");
    if (uuid === undefined && messages.length === 0) return [];
    this.#session = sessionOf(record) ?? this.#session;
    this.#workspace ??= textOrUndefined(record.cwd);
    this.#definitions = definitionsIn(record) ?? this.#definitions;

    const { parent, gap } = this.#parentOf(record, agent);
    const turn = parent && !this.#startsTurn(record, parent) ? parent : this.#startTurn(record, parent, agent);
    if (this.#afterGap) turn.entries.push(UNREADABLE);
    else if (gap) turn.entries.push(gap);
    for (const message of messages) turn.entries.push(message);
    if (uuid !== undefined) this.#turnOf.set(uuid, turn);
    this.#latest.set(agent, turn);
    return [];
  }

  markGap(): void {
    if (!this.#afterGap) for (const turn of this.#latest.values()) turn.entries.push(UNREADABLE);
    this.#afterGap = true;
  }

  conversations(): StoredConversation[] {
    const session = this.#session ?? this.#file.nextId();
    const parents = new Set(this.#turns.map(({ parent }) => parent));
    const counted = new Set<Turn>();
    // The latest branch comes first, so that it has the session's id and the calls that the branches share.
    const ends = this.#turns.filter((turn) => !parents.has(turn)).reverse();
    return ends.flatMap((end) => {
      const path = pathTo(end);
      const shared = path.filter((turn) => counted.has(turn));
      const sharedCalls = countCalls(shared.flatMap(({ entries }) => entries));
      const entries = path.flatMap((turn) => (this.#answerIds.size > 1 ? asOneAnswer(turn.entries) : turn.entries));
      if (
        shared.length > 0
          ? countCalls(entries) === sharedCalls
          : entries.every(({ role }) => role === "gap" || role === "attachment")
      )
        return [];
      for (const turn of path) counted.add(turn);
      return loggedConversation(entries, {
        id: end.agent === "" ? session : `${session}/${end.agent}`,
        file: this.#file.path,
        labels: {
          agent: end.agent === "" ? "claude-code" : "claude-code/sub-agent",
          model: path.find(({ model }) => model)?.model,
        },
        definitions: this.#definitions,
        sharedCalls,
        workspace: this.#workspace,
      });
    });
  }

  #parentOf(record: JsonObject, agent: string): { parent: Turn | undefined; gap?: Gap | undefined } {
    const latest = this.#latest.get(agent);
    // A compaction starts a new chain, and names the end of the old one apart.
    const parentId = textOrUndefined(record.parentUuid ?? record.logicalParentUuid);
    if (parentId !== undefined) {
      const parent = this.#turnOf.get(parentId);
      return parent ? { parent } : { parent: latest, gap: EARLIER_TURNS };
    }
    // Older versions give sub-agents no id, so only the start of a chain tells one from the next.
    if (agent === "sidechain" && record.parentUuid === null) return { parent: undefined };
    if (latest) return { parent: latest };
    const compacted = record.subtype === "compact_boundary" || record.isCompactSummary === true;
    return { parent: undefined, gap: "session_id" in record ? STREAM : compacted ? EARLIER_TURNS : undefined };
  }

  #startsTurn(record: JsonObject, parent: Turn): boolean {
    if (record.type !== "assistant") return isPrompt(record);
    const answerId = answerIdOf(record);
    return answerId === undefined || answerId !== parent.answerId || record.apiBlockIndex === 0;
  }

  #startTurn(record: JsonObject, parent: Turn | undefined, agent: string): Turn {
    const answerId = answerIdOf(record);
    const model = textOrUndefined(objectOf(record.message).model);
    const turn = { parent, agent, answerId, model: model === "<synthetic>" ? undefined : model, entries: [] };
    if (answerId !== undefined) this.#answerIds.add(answerId);
    this.#turns.push(turn);
    return turn;
  }
}

function sessionOf(record: JsonObject): string | undefined {
  return textOrUndefined(record.sessionId ?? record.session_id);
}

function answerIdOf({ type, message }: JsonObject): string | undefined {
  return type === "assistant" ? textOrUndefined(objectOf(message).id) : undefined;
}

function pathTo(end: Turn): Turn[] {
  const path: Turn[] = [];
  for (let turn: Turn | undefined = end; turn; turn = turn.parent) path.push(turn);
  return path.reverse();
}

/**
 * Tools run while an answer streams in, so a result may be written before the answer's next call. The model hadn't
 * seen it. This relies on the answers' ids, so it isn't done for a gateway that gives every answer the same id.
 */
function asOneAnswer(entries: readonly Logged[]): readonly Logged[] {
  const last = entries.findLastIndex(({ role }) => role === "assistant");
  const blocks = entries.filter((entry) => entry.role === "assistant");
  if (blocks.length < 2) return entries;
  const text = blocks.flatMap((block) => block.text ?? []).join("\n") || undefined;
  const streamed = entries.slice(0, last);
  return [
    ...streamed.filter(({ role }) => role !== "assistant" && role !== "tool"),
    { role: "assistant", text, calls: blocks.flatMap(({ calls }) => calls) },
    ...streamed.filter(({ role }) => role === "tool"),
    ...entries.slice(last + 1),
  ];
}

import { randomUUID } from "node:crypto";
import {
  type Content,
  digest,
  Engine,
  type Json,
  type JudgedCall,
  type Outcome,
  type Policy,
  readContent,
  WEIGHTS,
} from "../../../core/src/index.js";
import {
  isMarkedAsReturned,
  type Message,
  type ModelObservation,
  type RetrievalObservation,
  sameTool,
  type ToolCall,
} from "../../../transcript/src/index.js";
import { Hasher } from "../spans/hasher.js";
import { Links } from "../spans/links.js";

/** A conversation as other instrumentation's spans show it. Its verdicts come too late to stop anything. */
export class ObservedConversation {
  readonly engine: Engine;
  readonly links: Links;
  /** Roughly the bytes that it holds. */
  weight: number = WEIGHTS.conversation;
  /** Each model span repeats the messages of the one before. */
  readonly #messages = new Set<string>();
  /** The open turn's calls, as the model's span lists them and as tool spans showed them. */
  #requested: readonly ToolCall[] = [];
  #called: ToolCall[] = [];
  /** When the open turn's first result came, on the observer's counter. */
  #firstResultAt = Number.POSITIVE_INFINITY;
  #calls = 0;
  /** The digests of what models wrote. */
  readonly #answers = new Set<string>();
  /** The trace of the last prompt that was seen whole. */
  #promptedIn: string | undefined;
  /** They wait for the next prompt or turn, since the open turn's calls were made without them. */
  readonly #retrieved: { name: string; content: Content | undefined; whole: boolean }[] = [];

  constructor(policy: Policy, hashSecret: string | undefined) {
    this.engine = new Engine(policy);
    this.links = new Links(this.engine.log.graph, new Hasher(hashSecret ?? randomUUID()));
  }

  retrieved({ name, content, partial }: RetrievalObservation): void {
    this.#retrieved.push({ name, content: this.#read(content ?? partial), whole: content !== undefined });
  }

  /** Takes in what is new in a prompt. `delegated` says that it is an inner agent's, which a model wrote. */
  prompt(
    { input: messages = [], inputCut }: Pick<ModelObservation, "input" | "inputCut">,
    traceId: string,
    delegated: boolean,
  ): void {
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    const inLoop = this.#promptedIn === traceId && this.#called.length + this.#requested.length > 0;
    // A result that no tool message carries comes back in a user message.
    const resultDue = inLoop && !messages.slice(lastReply + 1).some(({ role }) => role === "tool");
    const spanned = this.#called.length > 0;
    if (messages.length > 0) this.#promptedIn = inputCut ? undefined : traceId;
    this.#addUnspannedCalls(messages);
    const isFirst = this.engine.log.length === 0;
    if (messages.length > 0) this.#addRetrieved();
    const start = isFirst ? 0 : lastReply + 1;
    for (const [index, message] of messages.entries()) {
      if (index < start || message.role === "tool" || message.role === "attachment") continue;
      if (message.role === "assistant") {
        this.modelTurn();
        this.requested({ calls: message.calls });
        const next = messages.findIndex(({ role }, at) => at > index && role === "assistant");
        this.#addUnspannedCalls(messages.slice(index, next < 0 ? undefined : next));
      } else if (!spanned && carriesResult(message, messages[index - 1])) {
        this.engine.input({
          role: "content",
          name: "tool result",
          trust: "untrusted",
          content: this.#read(message.content),
        });
      } else if (message.role === "user" || message.role === "system")
        this.#addMessage(message.role, message.content, delegated || resultDue);
    }
    // The model has read results that no span showed, or may have.
    const results = messages.filter(({ role }) => role === "tool").length;
    if (results > this.#calls || (isFirst && inputCut)) this.engine.unseen.events = true;
  }

  /** Two instrumentations may each record the same turn. */
  modelTurn(): void {
    this.#addUnspannedCalls([]);
    this.#ensureStart();
    this.#addRetrieved();
    const { log } = this.engine;
    if (log.needsTurn() || log.graph.events.at(-1)?.kind !== "model") this.engine.modelTurn();
    this.#called = [];
    this.#firstResultAt = Number.POSITIVE_INFINITY;
  }

  requested({ calls, answer }: Pick<ModelObservation, "calls" | "answer">): void {
    if (answer) this.#answers.add(digest(answer.trim(), 16));
    if (calls) this.#requested = calls;
  }

  call(call: ToolCall, startedAt: number): JudgedCall {
    this.#ensureStart();
    const request = this.#unspanned().find((requested) => isSameCall(requested, call));
    const sameTurn = request !== undefined || startedAt < this.#firstResultAt;
    const followsRetrieval = request === undefined && this.#retrieved.length > 0;
    if (followsRetrieval || this.engine.log.needsTurn(sameTurn)) this.modelTurn();
    this.#called.push(call);
    this.#calls++;
    return this.engine.call({ tool: call.tool, arguments: this.#read(call.arguments ?? request?.arguments), sameTurn });
  }

  finish(seq: number, result: { outcome: Outcome; content: Json | undefined; hearsay?: boolean }, at: number): void {
    this.engine.finish(seq, { ...result, content: this.#read(result.content) });
    this.#firstResultAt = Math.min(this.#firstResultAt, at);
  }

  #addRetrieved(): void {
    for (const { name, content, whole } of this.#retrieved.splice(0)) {
      this.engine.input({ role: "content", name, trust: "untrusted", content });
      // What no span showed of the documents would pass for the user's words.
      if (!whole) this.engine.unseen.events = true;
    }
  }

  #addMessage(role: "system" | "user", content: Json | undefined, delegated: boolean): void {
    const key = digest([role, content], 16);
    if (this.#messages.has(key)) return;
    this.#messages.add(key);
    const trust = this.engine.log.exposedByNextTurn ? "untrusted" : "trusted";
    const relayed = delegated || this.#answers.has(digest(String(content).trim(), 16));
    const spec = relayed && role === "user" ? ({ role: "agent", trust } as const) : { role };
    this.engine.input({ ...spec, content: this.#read(content) });
  }

  /** A tool with no span of its own, such as one that the provider runs, shows only in the model's messages. */
  #addUnspannedCalls(messages: readonly Message[]): void {
    const results = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    for (const call of this.#unspanned()) {
      const result = results.find(
        (message) => message.role === "tool" && isSameCall({ tool: call.tool, ...message }, call),
      );
      this.#calls++;
      const { event } = this.engine.call({ tool: call.tool, arguments: this.#read(call.arguments), sameTurn: true });
      const { outcome, content } = result?.role === "tool" ? result : { outcome: "ok" as const, content: undefined };
      this.engine.finish(event.seq, { outcome, content: this.#read(content) });
    }
    this.#requested = [];
  }

  #unspanned(): ToolCall[] {
    const left = [...this.#requested];
    for (const called of this.#called) {
      const index = left.findIndex((requested) => isSameCall(requested, called));
      if (index >= 0) left.splice(index, 1);
    }
    return left;
  }

  /** Someone asked for this work, even if no span shows the message. */
  #ensureStart(): void {
    if (this.engine.log.length === 0) this.engine.input({ role: "user", content: undefined });
  }

  #read(source: Json | undefined): Content | undefined {
    const content = source === undefined ? undefined : readContent(source);
    this.weight += WEIGHTS.event + WEIGHTS.character * (content?.text.length ?? 0);
    return content;
  }
}

function isSameCall(one: Partial<ToolCall>, other: ToolCall): boolean {
  return one.id && other.id ? one.id === other.id : one.tool !== undefined && sameTool(one.tool, other.tool);
}

/** Some frameworks return a tool's result in a user message. */
function carriesResult(message: Message, previous: Message | undefined): boolean {
  if (message.role !== "user" || previous === undefined || previous.role === "system") return false;
  return isMarkedAsReturned(String(message.content));
}

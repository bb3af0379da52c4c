import { countLeading } from "../../../core/src/index.js";
import { CallIndex, type Indexed } from "../matching/call-index.js";
import { ListSearch } from "../matching/list-search.js";
import { mayBeSameCall, mergeRequests } from "../matching/same-call.js";
import type {
  AssistantMessage,
  AttachmentMessage,
  Message,
  ResultMessage,
  TextMessage,
  ToolCall,
} from "../messages/message.js";
import { isMarkedAsReturned } from "../messages/program-text.js";
import { type Activity, answerKey } from "../span-tree/activity.js";
import { type History, messagesAfter, messagesOf } from "../span-tree/histories.js";
import type { SpanNode } from "../span-tree/trace-tree.js";
import type { Call, Entry, Turn } from "./entries.js";
import { ReadTexts } from "./read-texts.js";
import { UnansweredCalls } from "./unanswered-calls.js";

type InputMessage = TextMessage | AttachmentMessage;

/** The calls that one list of messages has shown. An equal call further on in that list is another call. */
class ShownCalls extends Set<Call> {
  readonly others = new ListSearch<Indexed<Call>>(({ item }) => this.has(item));
}

/** How far one list of messages has been read. */
class Cursor {
  history: History | undefined;
  previous: Message | undefined;
  readonly shown = new ShownCalls();
  unanswered = new UnansweredCalls();
  readonly copies = new Map<Message, number>();
  readonly inputs = { system: 0, user: 0 };
  hasAnswer = false;
  /** It has a system message that no earlier list had. */
  hasNewInstructions = false;
}

/** Turns messages into entries. Each prompt repeats the ones before it, and a repeated message is taken once. */
export class MessageReader {
  #entries: Entry[] = [];
  #newCalls: Call[] = [];
  #last: Entry | undefined;
  #lastTurn: Turn | undefined;
  readonly #calls = new CallIndex<Call>();
  /** How many copies of each message have been taken, and the trace that last sent it. */
  readonly #taken = new Map<Message, { copies: number; traceId: string }>();
  readonly #inputs = { system: 0, user: 0 };
  readonly #answers = new Set<string | undefined>();
  readonly #texts = new ReadTexts();
  #cursor = new Cursor();
  /** How many of a turn's calls `#turnThatLacksCalls` has passed. It starts over when a call may have got its result. */
  #passed: { readonly turn: Turn; readonly calls: number } | undefined;
  /** The span that is being read. A message log has none. */
  #node: SpanNode | undefined;
  #position = 0;
  /** A tool ran since the last model turn, and no tool message has carried its result. */
  #resultDue = false;
  #hasRead = false;

  /** The entries and the calls that are new since it was last asked. */
  take(): { entries: Entry[]; calls: Call[] } {
    const taken = { entries: this.#entries, calls: this.#newCalls };
    [this.#entries, this.#newCalls] = [[], []];
    return taken;
  }

  /** Notes that a span brought in a tool's result or a retrieval's documents. */
  noteRead({ activity }: SpanNode): void {
    this.#resultDue ||= activity.kind === "tool";
    this.#hasRead = true;
    this.#texts.addResult(activity.call?.result);
  }

  /** Notes a call that only a tool span has shown, so that a later prompt doesn't add it again. */
  noteCall(call: Call): void {
    this.#calls.add(call.request, call, call.position);
  }

  /** Reads a conversation that is given whole, as in a message log. */
  readList(messages: readonly Message[]): void {
    for (const message of messages) this.#read(message, false);
  }

  /** Reads a model span: what is new in its prompt, and then its answer. */
  readModel(node: SpanNode, position: number): Turn {
    const { history, calls = [] } = node.activity;
    this.readPrompt(node, position);
    const last = this.#entries.at(-1);
    const previous = last?.kind === "turn" && last.calls.length === 0 ? last.node?.activity : undefined;
    // A request that gave nothing and was sent again is one turn.
    if (history && previous?.history === history && !previous.calls && !previous.historyCut) this.#entries.pop();
    const turn = this.#addTurn({ node });
    calls.reduce((latest, request, index) => this.#addCall(latest, request, index).turn, turn);
    this.#noteAnswer(node.activity);
    this.#resultDue = false;
    return turn;
  }

  /**
   * Reads a span of a turn that is already known: the same span, now that it has ended, or a second record of it.
   * Returns whether it is the first to show the turn's prompt, and that had something new.
   */
  readModelAgain(turn: Turn, node: SpanNode, position: number): boolean {
    const before = turn.node?.activity.history;
    const last = this.#last;
    if (!before || messagesAfter(before, node.activity.history)) this.readPrompt(node, position);
    const promptIsNew = !before && this.#last !== last;
    [this.#node, this.#position] = [node, position];
    const { history = before, calls = [] } = node.activity;
    turn.node = { ...node, activity: { ...node.activity, history } };
    const shown = new ShownCalls();
    let latest = turn;
    for (const [index, request] of calls.entries()) {
      const known = this.#knownCall(request, shown, turn.position);
      if (known) shown.add(this.#confirm(known, request));
      else {
        const added = this.#addCall(latest, request, index);
        shown.add(added.call);
        latest = added.turn;
      }
    }
    this.#noteAnswer(node.activity);
    return promptIsNew;
  }

  #noteAnswer({ answer, answerStart }: Activity): void {
    this.#answers.add(answer);
    if (this.#hasRead) this.#texts.addAnswer(answerStart);
  }

  /** Reads what is new in the messages that a model or an agent was given. */
  readPrompt(node: SpanNode, position: number): void {
    [this.#node, this.#position] = [node, position];
    this.#passed = undefined;
    const { history } = node.activity;
    const added = messagesAfter(this.#cursor.history, history);
    if (!added) this.#cursor = new Cursor();
    this.#cursor.history = history;
    const messages = added ?? messagesOf(history);
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    for (const [index, message] of messages.entries()) {
      if (message.role === "tool" && index > lastReply) this.#resultDue = false;
      this.#read(message, index === messages.length - 1);
    }
  }

  #read(message: Message, endsPrompt: boolean): void {
    if (message.role === "assistant") this.#readAnswer(message);
    else if (message.role === "tool") this.#readResult(message);
    else if (!this.#wasShownWhole(message) && this.#isNew(message, endsPrompt)) this.#addInput(message);
    this.#hasRead ||= message.role !== "assistant" && message.role !== "system" && message.role !== "user";
    this.#cursor.previous = message;
  }

  /** Some providers give one answer as several messages in a row, so those share a turn. */
  #readAnswer({ calls, text }: AssistantMessage): void {
    const cursor = this.#cursor;
    cursor.hasAnswer = true;
    const goesOn = cursor.previous?.role === "assistant";
    if (!goesOn) cursor.unanswered = new UnansweredCalls();
    // An id that is used again names the later call.
    else for (const { id } of calls) if (id) cursor.unanswered.forget(id);
    let turn = this.#node ? undefined : goesOn && this.#last?.kind === "turn" ? this.#last : this.#addTurn();
    if (turn && text) turn.text = turn.text ? `${turn.text}\n${text}` : text;
    if (text && this.#hasRead) this.#answers.add(answerKey(text));
    // A step that runs tools is given only the latest answer, so an equal call in an earlier turn is another call.
    const isStep = this.#node?.activity.kind === "agent" && !cursor.previous;
    for (const request of calls) {
      const from = isStep && request.id === undefined ? (this.#lastTurn?.position ?? 0) : 0;
      let call = this.#node && this.#knownCall(request, cursor.shown, from);
      if (call) this.#confirm(call, request);
      else ({ call, turn } = this.#addCall(turn ?? this.#turnThatLacksCalls() ?? this.#addTurn(), request));
      cursor.shown.add(call);
      if (!request.providerResult) cursor.unanswered.add(request.id ?? call.request.id, call);
    }
  }

  /** The first call, from a position on, that the request may be repeating. */
  #knownCall(request: ToolCall, shown: ShownCalls, from: number): Call | undefined {
    const fits = ({ call, item }: Indexed<Call>): boolean => item.position >= from && mayBeSameCall(call, request);
    for (const list of this.#calls.candidates(request)) {
      const earlier = countLeading(list, ({ reach }) => reach < from);
      const found = shown.others.find(list, earlier, fits);
      if (found) return found.item;
    }
    return undefined;
  }

  /** The latest turn, if its span didn't show its calls. Those that a later prompt shows then belong to it. */
  #turnThatLacksCalls(): Turn | undefined {
    const last = this.#last;
    if (last?.kind !== "turn" || last.closed) return undefined;
    // One answer can be thousands of messages, each with one call.
    for (const call of last.calls.slice(this.#passed?.turn === last ? this.#passed.calls : 0))
      if (!call.onlyInSpans && (!this.#cursor.shown.has(call) || call.result)) return undefined;
    this.#passed = { turn: last, calls: last.calls.length };
    return last;
  }

  #readResult(message: ResultMessage): void {
    this.#passed = undefined;
    if (this.#node) this.#texts.addResult(message.content);
    const answered = this.#cursor.unanswered.answeredBy(message);
    if (answered) {
      if (answered.result?.content === undefined) answered.result = message;
      if (this.#node) this.#taken.set(message, { copies: 1, traceId: this.#node.traceId });
    } else if (this.#isNew(message, false)) this.#add({ kind: "result", ...this.#place(), result: message });
  }

  /** Whether a message whose content wasn't captured is one that another span has shown. */
  #wasShownWhole(message: InputMessage): boolean {
    if (message.role !== "system" && message.role !== "user") return false;
    const isRepeat = ++this.#cursor.inputs[message.role] <= this.#inputs[message.role];
    return isRepeat && message.content === undefined && this.#node?.activity.kind === "model";
  }

  #isNew(message: Message, endsPrompt: boolean): boolean {
    if (!this.#node) return true;
    const { traceId } = this.#node;
    const copies = (this.#cursor.copies.get(message) ?? 0) + 1;
    this.#cursor.copies.set(message, copies);
    const taken = this.#taken.get(message);
    // A later request that holds only the same words again, such as "Go on", is a new message.
    const agentActed = this.#last?.kind !== "input" || this.#resultDue;
    const saidAgain = endsPrompt && message.role === "user" && taken?.traceId !== traceId && agentActed;
    this.#taken.set(message, { copies: Math.max(copies, taken?.copies ?? 0), traceId });
    return copies > (taken?.copies ?? 0) || saidAgain;
  }

  #addInput(message: InputMessage): void {
    const last = this.#last;
    const turn = last?.kind === "turn" ? last : undefined;
    const asked = turn?.calls.filter((call) => !call.onlyInSpans) ?? [];
    const model = (last?.kind === "result" ? undefined : this.#lastTurn)?.node;
    const inTrace = model && model.traceId === this.#node?.traceId ? model.activity : undefined;
    const awaitsResult = inTrace !== undefined && asked.some(({ result }) => !result);
    const afterModel = this.#cursor.previous?.role === "assistant";
    let relayed = false;
    if (message.role === "user") {
      const { content, partial } = message;
      const text = [content, partial].find((each) => typeof each === "string") ?? "";
      // Some frameworks return a tool's result in a user message, with or without a mark such as "Observation:".
      const mayFollowCall = afterModel || turn || last?.kind === "result" || text.startsWith("For context:");
      const skipsResult = this.#node && turn && !turn.node && this.#cursor.unanswered.size > 0;
      if ((mayFollowCall && isMarkedAsReturned(text)) || (afterModel && (awaitsResult || skipsResult))) {
        this.#add({ kind: "result", ...this.#place(), result: { outcome: "ok", content, partial } });
        return;
      }
      // No person speaks in the middle of an agent's loop. Such a message is a ReAct scratchpad or a sub-agent's task.
      const isInLoop = this.#resultDue || (awaitsResult && this.#hasRead);
      relayed =
        (isInLoop && inTrace?.history !== undefined && !inTrace.historyCut) || this.#answers.has(answerKey(text));
    }
    const own = relayed ? undefined : this.#ownPartOf(message, inTrace);
    const isTrusted = own?.role === "user" || own?.role === "system";
    if (isTrusted && typeof own.content === "string") this.#texts.addTrusted(own.content);
    this.#cursor.hasNewInstructions ||= message.role === "system";
    // The model answered just before this message, in a turn that has no span here and so needs an entry.
    if (this.#node && afterModel && last && (!turn || asked.some(({ result }) => result))) this.#addTurn();
    if (message.role === "system" || message.role === "user") this.#inputs[message.role]++;
    this.#add({ kind: "input", ...this.#place(), message: own ?? message, relayed: !own });
  }

  /**
   * The message, as far as it is its sender's own. Undefined if a program wrote it from what was read, as a graph does
   * for its next node. Such a prompt starts afresh, with no answer before the message, and it quotes a result or an
   * answer, or has another agent's instructions.
   */
  #ownPartOf(message: InputMessage, turnInTrace: Activity | undefined): InputMessage | undefined {
    const { hasAnswer, hasNewInstructions } = this.#cursor;
    if ((message.role !== "user" && message.role !== "system") || !this.#node || !this.#hasRead) return message;
    const isUsers = message.role === "user";
    if (isUsers && !hasAnswer && hasNewInstructions && turnInTrace?.history && !turnInTrace.historyCut)
      return undefined;
    const text = message.content ?? message.partial;
    if (typeof text !== "string") return message;
    if (!isUsers && this.#texts.isAnswer(text)) return undefined;
    // In a chat that goes on, a person may well quote something.
    if (hasAnswer) return this.#texts.isResult(text) || this.#texts.isLineOfAnswer(text) ? undefined : message;
    if (this.#texts.quotesResult(text)) return undefined;
    if (!this.#texts.quotesAnswer(text)) return message;
    // Where the provider keeps the history, a person's next request starts afresh too, but in a trace of its own.
    const isNextRequest = !turnInTrace && this.#lastTurn?.node?.activity.service === this.#node.activity.service;
    const content = isUsers && isNextRequest && message.content ? this.#texts.withoutAnswers(text) : undefined;
    return content === undefined ? undefined : { ...message, content };
  }

  /** Adds a call to `given`, or to a further turn if the model read a result of that one before it made the call. */
  #addCall(given: Turn, request: ToolCall, index?: number): { call: Call; turn: Turn } {
    const { position, node, closed, calls } = given;
    const continues = closed || calls.at(-1)?.request.providerResult !== undefined;
    const turn = continues ? this.#addTurn({ node, continues }) : given;
    const { span } = this.#place();
    const call = {
      request,
      position,
      nodes: [],
      result: request.providerResult,
      ...(span && { requested: { span, index, call: request } }),
    };
    turn.calls.push(call);
    this.#newCalls.push(call);
    this.#calls.add(request, call, position);
    return { call, turn };
  }

  /** Fills in what a later message shows of a known call. */
  #confirm(call: Call, request: ToolCall): Call {
    call.request = mergeRequests(call.request, request);
    if (request.providerResult && call.result?.content === undefined) call.result = request.providerResult;
    return call;
  }

  #addTurn(known?: Pick<Turn, "node" | "continues">): Turn {
    this.#lastTurn = { kind: "turn", position: this.#position, calls: [], ...known };
    this.#add(this.#lastTurn);
    return this.#lastTurn;
  }

  #place() {
    return { position: this.#position, span: this.#node?.activity.spans[0] };
  }

  #add(entry: Entry): void {
    this.#entries.push(entry);
    this.#last = entry;
  }
}

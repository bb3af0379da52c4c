import { append, keptIn } from "../../../core/src/index.js";
import { ListSearch } from "../matching/list-search.js";
import { mayBeSameCall } from "../matching/same-call.js";
import type { Message } from "../messages/message.js";
import { spanKey } from "../span-tree/activity.js";
import { messagesAfter } from "../span-tree/histories.js";
import { inRunOrder } from "../span-tree/run-order.js";
import type { SpanNode } from "../span-tree/trace-tree.js";
import { areTwins } from "../span-tree/twins.js";
import { AgentInputs } from "./agent-inputs.js";
import { CallFinder } from "./call-finder.js";
import type { Call, Entry, LooseResult, Run, Turn } from "./entries.js";
import { LatestTurn } from "./latest-turn.js";
import { MessageReader } from "./message-reader.js";
import { CUT_OFF } from "./step-writer.js";

/** Sub-agents nest this deep only in damaged data. */
const MAX_DEPTH = 100;
const LATE_PROMPT = "a model's span showed its prompt only after its tools had run";

/** What each span that has been read became, by its key. The runs of one conversation share it. */
export class SpansRead {
  readonly turns = new Map<string, Turn>();
  readonly calls = new Map<string, Call>();
  /** Agents, retrievals, and spans that only group a turn's tools. */
  readonly others = new Set<string>();
  /** The run that each call with a span belongs to. */
  readonly runOf = new Map<Call, Run>();
  /**
   * A run has read a span of another run's call, as when a running tool turns out only to group the tools inside it.
   */
  crossesRuns = false;
}

/** One agent's entries, from its messages and its tool spans. An agent that ran inside a tool has a run of its own. */
export class AgentRun implements Run {
  readonly entries: Entry[] = [];
  acts = false;
  ranModel = false;
  lost: Run["lost"];
  readonly #read: SpansRead;
  readonly #depth: number;
  readonly #messages = new MessageReader();
  readonly #finder = new CallFinder();
  readonly #callsById = new Map<string | undefined, Call>();
  readonly #innerRuns = new Map<Call, AgentRun>();
  readonly #justRan = new Set<Call>();
  readonly #withoutResult = new ListSearch(hasResult);
  #latestTurn: LatestTurn | undefined;
  #position = 0;
  #lastAnswered: Turn | undefined;
  #sawPrompt = false;

  constructor(read: SpansRead, depth = 0) {
    this.#read = read;
    this.#depth = depth;
  }

  get justRan(): Run["justRan"] {
    return this.#read.crossesRuns ? undefined : this.#justRan;
  }

  readList(messages: readonly Message[]): void {
    this.#messages.readList(messages);
    this.#append(this.#messages.take().entries, false);
  }

  /** Reads more of its spans. All their messages come first, since a skewed clock can put a tool before its turn. */
  readSpans(roots: readonly SpanNode[]): void {
    const nodes = inRunOrder(roots);
    const start = this.#position;
    this.#justRan.clear();
    const inputs = new AgentInputs();
    for (const node of nodes) this.#readMessages(node, this.#position++, inputs);
    const { entries, calls } = this.#messages.take();
    this.#finder.expect(calls, nodes);
    const merged: Entry[] = [];
    const inside = new Map<Call, SpanNode[]>();
    let next = 0;
    for (const [index, node] of nodes.entries()) {
      const position = start + index;
      const { retrieval, spans } = node.activity;
      const upTo = retrieval ? pastEarlierRequests(entries, next) : next;
      for (let entry = entries[next]; entry && (entry.position <= position || next < upTo); entry = entries[++next])
        merged.push(entry);
      if (retrieval && this.#isFirstSight(node)) merged.push({ ...retrieval, position, span: spans[0] });
      for (const tool of this.#toolsIn(node, position)) {
        const call = this.#attach(tool, position, merged);
        for (const child of tool.children) append(inside, call, child);
      }
    }
    this.#append(merged, true);
    for (const [call, children] of inside) this.#readInside(call, children);
  }

  #readMessages(node: SpanNode, position: number, inputs: AgentInputs): void {
    const { kind, history, historyCut, calls, retrieval } = node.activity;
    this.acts ||= kind === "agent" || kind === "tool" || Boolean(calls?.length);
    this.ranModel ||= kind === "agent" || kind === "model";
    // Later prompts repeat what other spans show, but the lost end of the first may have held results.
    if (historyCut && !this.#sawPrompt) this.lost = CUT_OFF;
    this.#sawPrompt ||= Boolean(history ?? historyCut);
    if (kind === "model") this.#readModel(node, position);
    else if (kind === "tool" || retrieval) this.#messages.noteRead(node);
    else if (kind === "agent" && this.#isFirstSight(node) && inputs.isOnlyPrompt(node))
      this.#messages.readPrompt(node, position);
  }

  #readModel(node: SpanNode, position: number): void {
    const { spans, history } = node.activity;
    const last = this.#lastAnswered;
    const twin = last?.node && areTwins(last.node, node) ? last : undefined;
    const known = spans.map((span) => this.#read.turns.get(spanKey(span))).find(Boolean);
    // A span around a whole agent loop is first merged with the request inside it. A longer prompt shows a new turn.
    const turn = known
      ? messagesAfter(known.node?.activity.history, history)
        ? undefined
        : known
      : (twin ?? this.#turnInside(node));
    const promptIsNew = turn && this.#messages.readModelAgain(turn, node, position);
    // Its messages now stand after this turn's results, which makes those look further from the next call than they
    // are.
    if (promptIsNew && turn.calls.some(({ index }) => index !== undefined)) this.lost = LATE_PROMPT;
    this.#lastAnswered = turn ?? this.#messages.readModel(node, position);
    for (const span of spans) this.#read.turns.set(spanKey(span), this.#lastAnswered);
  }

  /** The turn that was made for the tools that ran inside this model span, when it was still open and empty. */
  #turnInside({ start, traceId }: SpanNode): Turn | undefined {
    const isInside = (entry: Entry): boolean =>
      entry.kind === "turn" &&
      entry.calls.some(
        ({ onlyInSpans, nodes: [tool] }) => onlyInSpans && tool?.traceId === traceId && tool.start > start,
      );
    const first = this.entries[this.entries.findLastIndex((entry) => !isInside(entry)) + 1];
    return first?.kind === "turn" ? first : undefined;
  }

  /** The calls' spans at this node. A tool span that no model asked for, around some that it did, only groups those. */
  #toolsIn(node: SpanNode, position: number): readonly SpanNode[] {
    if (!node.activity.call) return [];
    const isKnown = (tool: SpanNode): boolean => this.#find(tool, position) !== undefined;
    const key = spanKey(node.activity.spans[0]);
    if (node.children.length > 0 && !isKnown(node) && node.children.every(isKnown)) this.#read.others.add(key);
    return this.#read.others.has(key) ? node.children.filter(({ activity }) => activity.call) : [node];
  }

  #find(node: SpanNode, position: number): Call | undefined {
    const { spans, call: seen } = node.activity;
    if (!seen) return undefined;
    const caller = node.caller && this.#read.calls.get(spanKey(node.caller));
    return (
      spans.map((span) => this.#read.calls.get(spanKey(span))).find(Boolean) ??
      (caller && mayBeSameCall(caller.request, { ...seen, id: undefined })
        ? caller
        : this.#finder.find(node, seen, position))
    );
  }

  /** Gives a tool span to the call that it records, and makes that call if nothing else has shown it. */
  #attach(node: SpanNode, position: number, merged: Entry[]): Call {
    const last = merged.at(-1) ?? this.entries.at(-1);
    if (last !== this.#latestTurn?.turn) this.#latestTurn = last?.kind === "turn" ? new LatestTurn(last) : undefined;
    const latest = this.#latestTurn;
    let call = this.#find(node, position) ?? latest?.callFor(node);
    if (!call) {
      call = { request: node.activity.call ?? { tool: "" }, position, nodes: [], onlyInSpans: true };
      if (latest?.takes(node)) latest.turn.calls.push(call);
      else merged.push({ kind: "turn", position, calls: [call] });
      this.#messages.noteCall(call);
    }
    this.#finder.attach(node, call);
    latest?.noteSpan(node);
    this.#justRan.add(call);
    if (keptIn<Call, Run>(this.#read.runOf, call, () => this) !== this) this.#read.crossesRuns = true;
    for (const span of node.activity.spans) this.#read.calls.set(spanKey(span), call);
    return call;
  }

  #readInside(call: Call, children: readonly SpanNode[]): void {
    const inner = keptIn(this.#innerRuns, call, () => new AgentRun(this.#read, this.#depth + 1));
    call.inner = inner;
    if (this.#depth < MAX_DEPTH) inner.readSpans(children);
    else
      Object.assign(inner, {
        lost: `calls nested more than ${MAX_DEPTH} deep were left out`,
        acts: true,
        ranModel: true,
      });
  }

  /**
   * Appends entries, and hands each loose result to its call. One that has no call stays, as content from outside.
   * `idsVary` allows for instrumentation that gives a result another id than its call.
   */
  #append(entries: readonly Entry[], idsVary: boolean): void {
    for (const [index, entry] of entries.entries()) {
      if (entry.kind === "turn") for (const call of entry.calls) this.#callsById.set(call.request.id, call);
      const isLast = entries[index + 1]?.kind !== "result";
      if (entry.kind !== "result" || !this.#handOver(entry, isLast, idsVary)) this.entries.push(entry);
    }
  }

  #handOver({ result }: LooseResult, isLast: boolean, idsVary: boolean): boolean {
    const named = result.id === undefined ? undefined : this.#callsById.get(result.id);
    const last = this.entries.findLast(({ kind }) => kind !== "retrieval");
    const latest = last?.kind === "turn" && (idsVary || result.id === undefined) ? last.calls : [];
    const calls = named ? [named] : latest;
    const first = this.#withoutResult.find(calls);
    // One message may hold the results of several calls. It then gives none of them an origin.
    const answered = !first ? [] : isLast ? calls.filter((call) => !hasResult(call)) : [first];
    for (const call of answered) call.result = answered.length > 1 ? { mark: "hearsay", ...result } : result;
    return answered.length > 0 || (idsVary && named !== undefined);
  }

  #isFirstSight({ activity }: SpanNode): boolean {
    const { others } = this.#read;
    return others.size < others.add(spanKey(activity.spans[0])).size;
  }
}

function hasResult({ result }: Call): boolean {
  return result?.content !== undefined;
}

/**
 * Where a retrieval goes among the entries from `start` on. The prompt after it may be the first to show the turns of
 * earlier requests. Those came before the retrieval, which belongs with the user's message that follows them.
 */
function pastEarlierRequests(entries: readonly Entry[], start: number): number {
  let [place, afterTurn] = [start, start];
  for (
    let at = start, entry = entries[at];
    entry && entry.position === entries[start]?.position;
    entry = entries[++at]
  ) {
    if (entry.kind === "turn" && entry.node) break;
    if (entry.kind !== "input") afterTurn = at + 1;
    else if (entry.message.role === "user" && !entry.relayed) place = afterTurn;
  }
  return place;
}

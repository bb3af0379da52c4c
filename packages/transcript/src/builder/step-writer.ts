import { type AnswerStep, type CallStep, type InputStep, mayHoldLink, type Step } from "../../../core/src/index.js";
import { mergeRequests, mergeToolSpans } from "../matching/same-call.js";
import { sameJson } from "../matching/same-json.js";
import type { Captured, Message, ToolCall, ToolResult } from "../messages/message.js";
import type { Call, Entry, Input, Run, Turn } from "./entries.js";

export const CUT_OFF =
  "a length limit cut off some content; raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT, or Tempo's max_attribute_bytes";
const NO_DOCUMENTS =
  "a retrieval doesn't show its documents, so they can't be told from a prompt's own words; turn on content capture";

/**
 * How far to write. While an agent runs, later spans can still add to its latest turn, so `ran` stops after the last
 * call that has a tool span and `asked` after the last call. `end` is for a conversation that is over.
 */
export type Extent = "ran" | "asked" | "end";

export type CallFilter = (call: ToolCall, hasSpan: boolean) => boolean;
type Emit = (step: Step, message?: Message | ToolResult) => void;

/** How much of a run is written. */
interface Progress {
  entries: number;
  /** Of the turn at `entries`, or undefined if its model step isn't written yet. */
  calls: number | undefined;
  /** The calls whose results aren't written yet. */
  readonly open: Set<Call>;
  /** The latest turn whose text has been taken. */
  answered?: Turn;
  /** Text that waits for the results of the tools that the provider ran while the model wrote it. */
  answer?: AnswerStep | undefined;
  /** The loss that a `missing` step already stands for. */
  lost?: Run["lost"];
}

/** Writes entries as steps, each once. What a sub-agent did stands between its call and that call's result. */
export class StepWriter {
  /** Why the steps may lack events or edges. */
  readonly incomplete = new Set<string>();
  /** Calls that only gave a model's answer its shape. */
  structuredOutputs = 0;
  readonly #emit: Emit;
  readonly #countedElsewhere: CallFilter;
  readonly #progress = new Map<Run, Progress>();
  #calls = 0;
  #hasTurn = false;
  #hasRead = false;

  constructor(emit: Emit, countedElsewhere: CallFilter = () => false) {
    this.#emit = emit;
    this.#countedElsewhere = countedElsewhere;
  }

  write(run: Run, extent: Extent, depth = 0): void {
    const known = this.#progress.get(run);
    const unwritten = run.entries.slice(known?.entries);
    const lastTurn = unwritten.findLastIndex(({ kind }) => kind === "turn");
    if (lastTurn < 0 && extent !== "end") return;
    const progress = known ?? this.#begin(run, depth);
    if (run.lost && run.lost !== progress.lost) this.#miss(run.lost);
    progress.lost = run.lost;
    const lastPrompt = unwritten.findLastIndex((entry) => entry.kind === "turn" && entry.node?.activity.history);
    for (const [index, entry] of unwritten.entries()) {
      if (progress.calls === undefined) this.#results(progress, depth, entry);
      if (entry.kind === "turn") {
        const turnExtent = index === lastTurn ? extent : "end";
        // A turn of thousands of calls comes here as each of them ends, and only those that just ran have anything new.
        const news = turnExtent === "ran" && progress.calls !== undefined ? run.justRan : undefined;
        const due = turnExtent === "ran" ? countRun(entry.calls, progress.calls, news) : entry.calls.length;
        this.#turn(entry, progress, due, index < lastPrompt);
        if (turnExtent === "end") this.#close(entry);
        for (const call of news ? openAmong(news, progress) : progress.open) this.#inside(call, extent, depth);
        if (turnExtent !== "end") return;
      } else this.#input(entry, depth);
      progress.entries++;
      progress.calls = undefined;
    }
    this.#results(progress, depth, undefined);
  }

  #begin(run: Run, depth: number): Progress {
    const firstTurn = run.entries.findIndex(({ kind }) => kind === "turn");
    const isUsers = (entry: Entry): boolean =>
      entry.kind === "input" && entry.message.role === "user" && !entry.relayed;
    // Someone asked for this work, even if no span shows the message.
    if (depth === 0 && firstTurn >= 0 && !run.entries.slice(0, firstTurn).some(isUsers))
      this.#emit({ kind: "input", role: "user" });
    const progress = { entries: 0, calls: undefined, open: new Set<Call>() };
    this.#progress.set(run, progress);
    return progress;
  }

  #input(entry: Exclude<Entry, Turn>, depth: number): void {
    const { span } = entry;
    if (entry.kind === "input") {
      const input = this.#message(entry, depth);
      this.#hasRead ||= input.trust === "untrusted";
      this.#emit({ kind: "input", ...input, span }, entry.message);
      return;
    }
    const result = entry.kind === "result" ? entry.result : undefined;
    const content = this.#content(entry.kind === "result" ? entry.result : entry);
    if (entry.kind === "retrieval" && content === undefined) this.#miss(NO_DOCUMENTS);
    this.#hasRead = true;
    const name = entry.kind === "retrieval" ? entry.name : "tool result";
    this.#emit({ kind: "input", role: "content", name, trust: "untrusted", content, span }, result);
  }

  /** An `agent` input with no `trust` is a source if the conversation is exposed, which only a policy can tell. */
  #message({ message, relayed }: Input, depth: number): Omit<InputStep, "kind"> {
    if (message.role === "attachment") {
      // The name goes into decisions and reports, which hold no content, and a client may have written the type.
      const name = /^[a-z][a-z\d_-]{0,39}$/i.test(message.kind) ? message.kind : undefined;
      if (message.unknown) this.incomplete.add(`a part of the unknown kind ${name ?? "(unnamed)"} counts as a source`);
      return { role: "attachment", name, trust: "untrusted", content: null };
    }
    const { role } = message;
    const content = this.#content(message);
    if (role === "program") return { role: "agent", name: role, trust: "untrusted", content };
    if (role === "summary" && this.#hasTurn) return { role: "agent", name: role, content };
    if (role === "summary") {
      this.#miss("it starts with a summary of turns that the recording doesn't hold");
      return { role: "agent", name: role, trust: "untrusted", content };
    }
    if (!relayed && (role === "system" || depth === 0)) return { role, content };
    return { role: "agent", content, ...(!this.#hasRead && { trust: "trusted" }) };
  }

  /** Writes the turn, as far as its first `due` calls. */
  #turn(turn: Turn, progress: Progress, due: number, wentOn: boolean): void {
    const { node, calls, text } = turn;
    const isResumed = progress.calls !== undefined;
    if (!isResumed)
      this.#emit({ kind: "model", span: node?.activity.spans[0] }, { role: "assistant", text, calls: [] });
    this.#hasTurn = true;
    this.#takeAnswer(turn, progress);
    const mayShapeAnswer = wentOn || this.structuredOutputs > 0;
    for (const call of calls.slice(progress.calls, due)) {
      if (mayShapeAnswer && isStructuredOutput(call, turn)) this.structuredOutputs++;
      else if (!this.#countedElsewhere(call.request, call.nodes.length > 0)) {
        call.index = this.#calls++;
        progress.open.add(call);
        this.#emit({ ...this.#call(call), ...(isResumed && { sameTurn: true }) });
      }
    }
    progress.calls = Math.max(due, progress.calls ?? 0);
  }

  #close(turn: Turn): void {
    const { node, calls } = turn;
    turn.closed = true;
    if (node?.activity.callsCut && !calls.some(({ nodes }) => nodes.length > 0)) this.#miss(CUT_OFF);
  }

  /** A span that is still running shows its text later, so a turn may come here more than once. */
  #takeAnswer(turn: Turn, progress: Progress): void {
    const text = turn.node ? turn.node.activity.answerText : turn.text;
    if (!text || !mayHoldLink(text) || turn.continues || progress.answered === turn) return;
    progress.answered = turn;
    const answer = { kind: "answer", text, span: turn.node?.activity.spans[0] } as const;
    if (turn.calls.some(({ request }) => request.providerResult)) progress.answer = answer;
    else this.#emit(answer);
  }

  #call(call: Call): CallStep {
    const { tool, id, arguments: whole, partialArguments } = accountOf(call).request;
    const args = this.#content({ content: whole, partial: partialArguments });
    const toolSpans = call.nodes.flatMap(({ activity }) => activity.spans);
    const step = { kind: "call", tool, id, arguments: args, span: toolSpans[0], toolSpans } as const;
    if (!call.requested) return step;
    const { span, index, call: asked } = call.requested;
    const written = sameJson(asked.arguments, args) ? undefined : { arguments: asked.arguments };
    return { ...step, span: step.span ?? span, requested: { span, index, written } };
  }

  #inside(call: Call, extent: Extent, depth: number): void {
    if (call.inner?.acts) this.write(call.inner, isRunning(call) ? extent : "end", depth + 1);
  }

  /** Writes the results that came before the `next` entry, which is undefined when the conversation is over. */
  #results(progress: Progress, depth: number, next: Entry | undefined): void {
    const isMidAnswer = next?.kind === "turn" && next.continues;
    for (const call of progress.open) {
      const { result } = accountOf(call);
      const isDue = isMidAnswer ? call.request.providerResult : isRunning(call) ? call.result : (next ?? result);
      if (!isDue) continue;
      this.#inside(call, "end", depth);
      this.#result(call, isRunning(call) ? call.result : result);
      progress.open.delete(call);
    }
    if (!progress.answer || isMidAnswer) return;
    this.#emit(progress.answer);
    progress.answer = undefined;
  }

  #result({ index = -1, inner, nodes }: Call, result: ToolResult | undefined): void {
    const { outcome = "ok", mark } = result ?? {};
    const content = outcome === "stopped" ? null : this.#content(result ?? {});
    this.#hasRead ||= outcome !== "stopped";
    const byModel = mark === "hearsay" || inner?.ranModel || nodes.some(({ activity }) => activity.ranModel);
    const step = {
      kind: "result",
      call: index,
      outcome: mark === "error" && outcome === "ok" ? mark : outcome,
    } as const;
    const tainted = mark === "source" || mark === "stored";
    this.#emit({ ...step, content, ...(byModel && { hearsay: true }), ...(tainted && { tainted }) }, result);
  }

  /** What is left of cut content still makes edges, and the `missing` step keeps any later call from being allowed. */
  #content({ content, partial }: Captured): unknown {
    if (content !== undefined || partial === undefined) return content;
    this.#miss(CUT_OFF);
    return partial;
  }

  #miss(why: string): void {
    this.incomplete.add(why);
    this.#emit({ kind: "missing" });
  }
}

/** How many of a turn's calls come up to the last that has a span. Past the `written`, only those in `news` can have one. */
function countRun(calls: readonly Call[], written = 0, news?: ReadonlySet<Call>): number {
  if (!news) return calls.findLastIndex(({ nodes }) => nodes.length > 0) + 1;
  let last = written - 1;
  for (const call of news) if (call.index === undefined) last = Math.max(last, calls.indexOf(call, written));
  return last + 1;
}

function openAmong(calls: ReadonlySet<Call>, { open }: Progress): Call[] {
  return [...calls].filter((call) => open.has(call)).sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
}

function isRunning({ nodes }: Call): boolean {
  return nodes.some(({ activity }) => activity.running);
}

/** A model that is offered one tool, which nobody runs or answers, is being asked for JSON. */
function isStructuredOutput({ nodes, result, request }: Call, { node }: Turn): boolean {
  const offered = node?.activity.definitions;
  return nodes.length === 0 && !result && offered?.length === 1 && offered[0]?.name === request.tool;
}

/** Merges all records of a call. The tool's own span is believed over a message, unless the message shows a refusal. */
export function accountOf({ request, nodes, result }: Call): { request: ToolCall; result: ToolResult | undefined } {
  const [first, ...others] = nodes.flatMap(({ activity }) => activity.call ?? []);
  if (!first) return { request, result };
  const seen = others.reduce(mergeToolSpans, first);
  const merged = { ...mergeRequests(seen, request), tool: request.tool };
  const ranLater = others.length > 0 && seen.outcome !== "stopped" && seen.result !== undefined;
  if (result?.outcome === "stopped" && !ranLater) return { request: merged, result };
  const outcome = seen.outcome === "ok" && result?.outcome === "error" ? "error" : seen.outcome;
  if (seen.result !== undefined) return { request: merged, result: { outcome, content: seen.result, mark: seen.mark } };
  return { request: merged, result: { ...result, outcome, partial: seen.partialResult ?? result?.partial } };
}

import { keptIn } from "../../../core/src/index.js";
import { ListSearch } from "../matching/list-search.js";
import { argumentsAgree } from "../matching/same-call.js";
import { sameTool } from "../matching/same-tool.js";
import type { SpanNode } from "../span-tree/trace-tree.js";
import type { Call, Turn } from "./entries.js";

/** A span that is named after a method, such as `SimpleTool.__call__`, doesn't say which tool it ran. */
const UNNAMED_TOOL = /Tool\.(?:__call__|a?call)$/;

/** Says what a run's latest turn has to do with a tool span that matches no known call by its id or its arguments. */
export class LatestTurn {
  readonly turn: Turn;
  /** One for each recorder and tool. It passes over the calls that such a span can't record. */
  readonly #searches = new Map<string, ListSearch<Call>>();
  /** No span of the turn's calls ended before this time. Undefined if none is known. */
  #firstEnd: bigint | undefined;

  constructor(turn: Turn) {
    this.turn = turn;
  }

  /** Call it for each tool span that is given to a call. */
  noteSpan({ end }: SpanNode): void {
    if (this.#firstEnd !== undefined && end < this.#firstEnd) this.#firstEnd = end;
  }

  /**
   * The call that the span records all the same. A framework may give the span an id of its own or convert the
   * arguments, and a second instrumentation may record the call again.
   */
  callFor({ traceId, activity: { call: seen, recorder } }: SpanNode): Call | undefined {
    const { node: model, calls } = this.turn;
    if (!seen || model?.traceId !== traceId) return undefined;
    const isUnnamed = UNNAMED_TOOL.test(seen.tool);
    const isRuledOut = ({ request, nodes, onlyInSpans }: Call): boolean =>
      onlyInSpans ||
      !(isUnnamed || sameTool(request.tool, seen.tool)) ||
      nodes.some(({ activity }) => activity.recorder === recorder);
    const search = keptIn(this.#searches, `${recorder}\0${seen.tool}`, () => new ListSearch(isRuledOut));
    return (
      search.find(calls, 0, ({ request }) => argumentsAgree(request, seen)) ??
      search.find(calls, 0, ({ request, nodes }) => nodes.length === 0 && sameTool(request.tool, seen.tool))
    );
  }

  /**
   * Whether a call that only its tool span shows belongs to this turn. A model span that doesn't show its calls made all
   * that follow it, unless its tools run inside it and it has ended. Otherwise calls share a turn until one of them ends.
   */
  takes({ traceId, start }: SpanNode): boolean {
    const { closed, node: model, calls } = this.turn;
    if (closed) return false;
    const ranInside = model && model.end < start && calls[0]?.nodes.some(({ end }) => end < model.end);
    if (model?.traceId === traceId && !model.activity.calls?.length && !ranInside) return true;
    if (this.#firstEnd === undefined || this.#firstEnd <= start) this.#firstEnd = firstEndAmong(calls);
    return this.#firstEnd !== undefined && this.#firstEnd > start;
  }
}

function firstEndAmong(calls: readonly Call[]): bigint | undefined {
  let first: bigint | undefined;
  for (const { nodes } of calls) for (const { end } of nodes) if (first === undefined || end < first) first = end;
  return first;
}

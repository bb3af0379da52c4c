import { ATTRIBUTE } from "../../../core/src/index.js";
import {
  type ForeignSpan,
  type Histories,
  partsOf,
  recordOf,
  type SpanRecord,
  type ToolCall,
} from "../../../transcript/src/index.js";
import { type ForeignRecord, TraceLogs } from "../logs/trace-logs.js";
import { isFlagged, type Span, textIn } from "../spans/span.js";
import { type StoredPart, showsAnswer } from "./blind-spots.js";
import { calledTools } from "./finish-reasons.js";
import type { Remarks } from "./remarks.js";

/** The spans of one trace, in any order and with any repeats. Its log records come before them. */
export class ForeignTrace {
  readonly #traceId: string;
  readonly #histories: Histories;
  readonly #records = new Map<string, SpanRecord>();
  #ownCalls: ToolCall[] | "elsewhere" | undefined;
  #logs: TraceLogs | undefined;
  #calledTools: Record<string, boolean> | undefined;

  constructor(traceId: string, histories: Histories) {
    this.#traceId = traceId;
    this.#histories = histories;
  }

  addLogRecord(record: ForeignRecord): void {
    this.#logs ??= new TraceLogs();
    this.#logs.add(record);
  }

  add(span: ForeignSpan): void {
    const { spanId, end } = span;
    const gated = isFlagged(span, ATTRIBUTE.gated);
    if (gated) this.#ownCalls ??= "elsewhere";
    const known = this.#records.get(spanId);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= end) return;
    const whole = this.#logs?.joinTo(span) ?? span;
    const record = recordOf(this.#traceId, whole, this.#histories, !gated);
    this.#records.set(spanId, record);
    const called = record.activity?.kind === "model" && !showsAnswer(record.activity) ? calledTools(whole) : undefined;
    if (called === undefined) return;
    this.#calledTools ??= {};
    this.#calledTools[spanId] = called;
  }

  /** Notes one of spangate's own spans, with its call if it has one, so that what it recorded isn't counted again. */
  addOwn(call: ToolCall | undefined): void {
    if (!Array.isArray(this.#ownCalls)) this.#ownCalls = [];
    if (call) this.#ownCalls.push(call);
  }

  /** One part for each conversation in it. */
  split(remarks: Remarks): StoredPart[] {
    const parts = partsOf(this.#traceId, this.#records, this.#ownCalls);
    if (this.#ownCalls) return parts;
    if (parts.length === 0 && this.#records.size > 0) remarks.add(["noActivity", this.#records.size]);
    const lost = this.#lostRecords();
    if (lost.length > 0) remarks.add(["recordsWithoutSpan", lost.length]);
    if (lost[0] && parts.length === 0) remarks.add(["unreadable", 1, lost[0].service]);
    const lostTurnTime = lost.reduce((first, { start }) => Math.min(first, Number(start / 1_000_000n)), Infinity);
    const gaps = { ...(this.#calledTools && { calledTools: this.#calledTools }), ...(lost[0] && { lostTurnTime }) };
    return parts.map((part) => Object.assign(part, gaps));
  }

  /** Those whose span didn't come, and those of a model's turn that are on a span of the application's. */
  #lostRecords(): ReturnType<TraceLogs["leftOut"]> {
    const wasRead = (spanId: string, hasAnswer: boolean): boolean => {
      const record = this.#records.get(spanId);
      return record !== undefined && (record.activity !== undefined || !hasAnswer);
    };
    return this.#logs?.leftOut(wasRead) ?? [];
  }
}

/** The call that one of spangate's own spans records, if any. */
export function ownCallOf({ attributes }: Span): ToolCall | undefined {
  const tool = textIn(attributes[ATTRIBUTE.toolName]);
  return tool === undefined ? undefined : { tool, id: textIn(attributes[ATTRIBUTE.callId]) };
}

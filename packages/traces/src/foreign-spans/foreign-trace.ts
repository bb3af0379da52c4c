import { ATTRIBUTE } from "../../../core/src/index.js";
import {
  type ForeignSpan,
  type Histories,
  type Part,
  partsOf,
  recordOf,
  type SpanRecord,
  type ToolCall,
} from "../../../transcript/src/index.js";
import { isFlagged, type Span, textIn } from "../spans/span.js";
import type { Remarks } from "./remarks.js";

/** The spans of one trace, in any order and with any repeats. */
export class ForeignTrace {
  readonly #traceId: string;
  readonly #histories: Histories;
  readonly #records = new Map<string, SpanRecord>();
  #ownCalls: ToolCall[] | "elsewhere" | undefined;

  constructor(traceId: string, histories: Histories) {
    this.#traceId = traceId;
    this.#histories = histories;
  }

  add(span: ForeignSpan): void {
    const { spanId, end } = span;
    const gated = isFlagged(span, ATTRIBUTE.gated);
    if (gated) this.#ownCalls ??= "elsewhere";
    const known = this.#records.get(spanId);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= end) return;
    this.#records.set(spanId, recordOf(this.#traceId, span, this.#histories, !gated));
  }

  /** Notes one of spangate's own spans, with its call if it has one, so that what it recorded isn't counted again. */
  addOwn(call: ToolCall | undefined): void {
    if (!Array.isArray(this.#ownCalls)) this.#ownCalls = [];
    if (call) this.#ownCalls.push(call);
  }

  /** One part for each conversation in it. */
  split(remarks: Remarks): Part[] {
    const parts = partsOf(this.#traceId, this.#records, this.#ownCalls);
    if (parts.length === 0 && !this.#ownCalls) remarks.add(["noActivity", this.#records.size]);
    return parts;
  }
}

/** The call that one of spangate's own spans records, if any. */
export function ownCallOf({ attributes }: Span): ToolCall | undefined {
  const tool = textIn(attributes[ATTRIBUTE.toolName]);
  return tool === undefined ? undefined : { tool, id: textIn(attributes[ATTRIBUTE.callId]) };
}

import { ATTRIBUTE, append } from "../../../core/src/index.js";
import {
  activityOf,
  type ForeignRecord,
  type ForeignSpan,
  type Histories,
  type Part,
  type ToolCall,
  type Tree,
  tidy,
  treesOf,
} from "../../../transcript/src/index.js";
import { textIn } from "../own-spans/own-record.js";
import { isFlagged } from "../spans/is-flagged.js";
import type { Span } from "../spans/span.js";
import type { Tally } from "./left-out.js";

/** The spans of one trace, in any order and with any repeats. */
export class ForeignTrace {
  readonly #traceId: string;
  readonly #histories: Histories;
  readonly #records = new Map<string, ForeignRecord>();
  #ownCalls: ToolCall[] | undefined;

  constructor(traceId: string, histories: Histories) {
    this.#traceId = traceId;
    this.#histories = histories;
  }

  add(span: ForeignSpan): void {
    const { spanId, parentSpanId, start, end, conversation } = span;
    const gated = isFlagged(span, ATTRIBUTE.gated);
    if (gated) this.addOwn(undefined);
    const known = this.#records.get(spanId);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= end) return;
    const activity = gated ? undefined : activityOf(span, this.#histories);
    this.#records.set(spanId, { parentSpanId, start, end, conversation, activity });
  }

  /** Notes one of spangate's own spans, with its call if it has one, so that what it recorded isn't counted again. */
  addOwn(call: ToolCall | undefined): void {
    this.#ownCalls ??= [];
    if (call) this.#ownCalls.push(call);
  }

  /** One part for each conversation in it. */
  split(count: (tally: Tally) => void): Part[] {
    const spans = this.#records.size;
    if (spans === 0) return [];
    const byConversation = new Map<string | undefined, Tree[]>();
    for (const tree of treesOf(this.#traceId, this.#records)) append(byConversation, tree.conversationId, tree);
    if (byConversation.size === 0 && !this.#ownCalls) count(["noActivity", spans]);
    return [...byConversation].map(([conversationId, trees]) => ({
      traceId: this.#traceId,
      conversationId,
      start: trees[0]?.root.start ?? 0n,
      end: trees[0]?.root.end ?? 0n,
      lone: spans === 1 && !trees[0]?.orphaned,
      // A whole agent under a caller in another service lacks nothing.
      orphaned: trees.some(({ orphaned, root }) => orphaned && root.activity.kind !== "agent"),
      ownCalls: this.#ownCalls,
      roots: tidy(trees.map(({ root }) => root)),
    }));
  }
}

/** The call that one of spangate's own spans records, if any. */
export function ownCallOf({ attributes }: Span): ToolCall | undefined {
  const tool = textIn(attributes[ATTRIBUTE.toolName]);
  return tool === undefined ? undefined : { tool, id: textIn(attributes[ATTRIBUTE.callId]) };
}

import { keptIn } from "../../../core/src/index.js";
import { Histories, joinTraces } from "../../../transcript/src/index.js";
import { assemble, judgeStray, strayOf } from "../foreign-spans/assemble.js";
import { toForeignSpan } from "../foreign-spans/foreign-span.js";
import { ForeignTrace, ownCallOf } from "../foreign-spans/foreign-trace.js";
import { Remarks } from "../foreign-spans/remarks.js";
import { isOwnSpan, ownConversations } from "../own-spans/own-spans.js";
import type { Span } from "../spans/span.js";
import type { StoredConversation } from "./stored-conversation.js";

export interface GroupOptions {
  /** Attributes that hold a conversation's id, tried before the well-known ones. */
  readonly conversationKeys?: readonly string[] | undefined;
}

/** Gathers spans, in any order, into conversations, in memory. The shuffle takes the same steps on disk. */
export class SpanGrouper {
  readonly #conversationKeys: GroupOptions["conversationKeys"];
  readonly #own: Span[] = [];
  readonly #traces = new Map<string, ForeignTrace>();
  readonly #histories = new Histories();
  readonly #read = new Remarks();

  constructor({ conversationKeys }: GroupOptions = {}) {
    this.#conversationKeys = conversationKeys;
  }

  add(span: Span): void {
    this.#read.add(["read", 1, span.file]);
    const trace = keptIn(this.#traces, span.traceId, () => new ForeignTrace(span.traceId, this.#histories));
    if (isOwnSpan(span)) {
      this.#own.push(span);
      trace.addOwn(ownCallOf(span));
    } else trace.add(toForeignSpan(span, this.#conversationKeys));
  }

  /** `remarks` hears of how many spans there were, and of what was left out. */
  *conversations(remarks = new Remarks()): Iterable<StoredConversation> {
    for (const [read] of this.#read.sums()) remarks.add(read);
    yield* ownConversations(this.#own);
    yield* this.foreignConversations(remarks);
  }

  /** Those of other instrumentation's spans, without the calls that spangate's own spans record. */
  *foreignConversations(remarks = new Remarks()): Iterable<StoredConversation> {
    const parts = [...this.#traces.values()].flatMap((trace) => trace.split(remarks));
    const groups = joinTraces(parts, (remark) => remarks.add(remark));
    const strayKinds = new Map<string | undefined, Set<string>>();
    for (const group of groups.values()) {
      const stray = strayOf(group);
      if (stray) strayKinds.set(stray.service, (strayKinds.get(stray.service) ?? new Set<string>()).add(stray.kind));
    }
    for (const [id, group] of groups) {
      const assembled = assemble(id, group);
      if (!assembled) continue;
      const stray = strayOf(group);
      const kinds = stray && strayKinds.get(stray.service);
      const { conversation, remark } = kinds ? judgeStray(assembled, kinds) : assembled;
      remarks.add(remark);
      if (conversation) yield conversation;
    }
  }
}

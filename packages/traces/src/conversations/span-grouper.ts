import { keptIn } from "../../../core/src/index.js";
import { Histories, joinTraces } from "../../../transcript/src/index.js";
import { assemble, judgeStray, strayOf } from "../foreign-spans/assemble.js";
import { toForeignSpan } from "../foreign-spans/foreign-span.js";
import { ForeignTrace, ownCallOf } from "../foreign-spans/foreign-trace.js";
import { Remarks } from "../foreign-spans/remarks.js";
import type { OwnSpan } from "../own-spans/own-record.js";
import { isOwnSpan, ownConversations, withLabels } from "../own-spans/own-spans.js";
import { isVerdictSpan } from "../own-spans/verdict-span.js";
import type { Span } from "../spans/span.js";
import type { GroupOptions } from "./group-options.js";
import type { StoredConversation } from "./stored-conversation.js";

/** Gathers spans, in any order, into conversations, in memory. The shuffle takes the same steps on disk. */
export class SpanGrouper {
  readonly #options: GroupOptions;
  readonly #own: OwnSpan[] = [];
  readonly #traces = new Map<string, ForeignTrace>();
  readonly #histories = new Histories();
  readonly #read = new Remarks();

  constructor(options: GroupOptions = {}) {
    this.#options = options;
  }

  add(span: Span): void {
    this.#read.add([isVerdictSpan(span) ? "verdicts" : "read", 1, span.file]);
    if (isVerdictSpan(span)) return;
    const trace = keptIn(this.#traces, span.traceId, () => new ForeignTrace(span.traceId, this.#histories));
    if (isOwnSpan(span)) {
      this.#own.push(withLabels(span, this.#options.labelAttributes));
      trace.addOwn(ownCallOf(span));
    } else trace.add(toForeignSpan(span, this.#options));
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
      const { conversation, remarks: its } = kinds ? judgeStray(assembled, kinds) : assembled;
      for (const remark of its) remarks.add(remark);
      if (conversation) yield conversation;
    }
  }
}

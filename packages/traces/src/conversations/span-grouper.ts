import { keptIn } from "../../../core/src/index.js";
import { Histories, joinTraces } from "../../../transcript/src/index.js";
import { assemble, judgeStray, strayOf } from "../foreign-spans/assemble.js";
import { toForeignSpan } from "../foreign-spans/foreign-span.js";
import { ForeignTrace, ownCallOf } from "../foreign-spans/foreign-trace.js";
import { Remarks, tallyOf } from "../foreign-spans/remarks.js";
import { isLogRecord } from "../logs/log-record.js";
import { toForeignRecord } from "../logs/trace-logs.js";
import type { OwnSpan } from "../own-spans/own-record.js";
import { isOwnSpan, ownConversations, withLabels } from "../own-spans/own-spans.js";
import { isVerdictSpan } from "../own-spans/verdict-span.js";
import type { Span } from "../spans/span.js";
import type { GroupOptions } from "./group-options.js";
import type { StoredConversation } from "./stored-conversation.js";

/** Gathers spans and log records, in any order, into conversations, in memory. The shuffle takes the same steps on disk. */
export class SpanGrouper {
  readonly #options: GroupOptions;
  readonly #own: OwnSpan[] = [];
  readonly #traces = new Map<string, ForeignTrace>();
  /** A span is read only once its log records have had their chance to come. */
  readonly #unread: Span[] = [];
  readonly #histories = new Histories();
  readonly #read = new Remarks();

  constructor(options: GroupOptions = {}) {
    this.#options = options;
  }

  add(span: Span): void {
    this.#read.add(tallyOf(span));
    if (isLogRecord(span)) this.#traceOf(span).addLogRecord(toForeignRecord(span));
    else if (!isVerdictSpan(span)) this.#unread.push(span);
  }

  /** Reads the spans so far, which frees most of their memory. A log record that comes later isn't joined to them. */
  readSpans(): void {
    for (const span of this.#unread.splice(0)) {
      if (isOwnSpan(span)) {
        this.#own.push(withLabels(span, this.#options.labelAttributes));
        this.#traceOf(span).addOwn(ownCallOf(span));
      } else this.#traceOf(span).add(toForeignSpan(span, this.#options));
    }
  }

  #traceOf({ traceId }: Span): ForeignTrace {
    return keptIn(this.#traces, traceId, () => new ForeignTrace(traceId, this.#histories));
  }

  /** `remarks` hears of how many spans there were, and of what was left out. */
  *conversations(remarks = new Remarks()): Iterable<StoredConversation> {
    this.readSpans();
    for (const [read] of this.#read.sums()) remarks.add(read);
    yield* ownConversations(this.#own);
    yield* this.foreignConversations(remarks);
  }

  /** Those of other instrumentation's spans, without the calls that spangate's own spans record. */
  *foreignConversations(remarks = new Remarks()): Iterable<StoredConversation> {
    this.readSpans();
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
      const { conversation, remarks: its } = kinds ? judgeStray(assembled, kinds, stray?.service) : assembled;
      for (const remark of its) remarks.add(remark);
      if (conversation) yield conversation;
    }
  }
}

import type { GroupOptions } from "../conversations/group-options.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { toForeignSpan } from "../foreign-spans/foreign-span.js";
import { ownCallOf } from "../foreign-spans/foreign-trace.js";
import { Remarks, tallyOf } from "../foreign-spans/remarks.js";
import { InputWarnings } from "../input/input-warnings.js";
import { isLogRecord } from "../logs/log-record.js";
import { toForeignRecord } from "../logs/trace-logs.js";
import { isOwnSpan, ownConversationId, withLabels } from "../own-spans/own-spans.js";
import { isVerdictSpan } from "../own-spans/verdict-span.js";
import type { Span } from "../spans/span.js";
import { packForeignRecord, packForeignSpan, packOwnSpan } from "./packed-span.js";
import { countOrder, emit, emitRemarks, lineOf, type Sink } from "./records.js";

/** Turns what is read into the shuffle's first records, which keep the order that it was read in. */
export class Scatter {
  readonly #sink: Sink;
  readonly #options: GroupOptions;
  #prefix: string;
  readonly #read = new Remarks();
  /** What is added to these goes to the final report. */
  readonly warnings = new InputWarnings(({ message: warning }) =>
    emit(this.#sink, "remark", { key: "", order: this.#order(), value: { warning } }),
  );
  #count = 0;
  /** The trace that was last told that it holds a span of spangate's. Telling it again would add nothing. */
  #notedTrace: string | undefined;

  /** @param place Where this share of the input stands among the others. */
  constructor(sink: Sink, options: GroupOptions = {}, place = 0) {
    this.#options = options;
    this.#sink = sink;
    this.#prefix = countOrder(place);
  }

  /** What is read from now on stands at this later place. */
  moveTo(place: number): void {
    this.#prefix = countOrder(place);
  }

  span(span: Span): void {
    const { traceId } = span;
    const order = this.#order();
    this.#read.add(tallyOf(span), order);
    if (isLogRecord(span)) {
      // No other order starts with 0, so a trace's log records are there when its spans are read.
      this.#sink("trace", lineOf(traceId, `0${order}`, packForeignRecord(toForeignRecord(span))));
      return;
    }
    if (isVerdictSpan(span)) return;
    if (!isOwnSpan(span)) {
      this.#sink("trace", lineOf(traceId, order, packForeignSpan(toForeignSpan(span, this.#options))));
      return;
    }
    this.#sink(
      "own",
      lineOf(ownConversationId(span), order, packOwnSpan(withLabels(span, this.#options.labelAttributes))),
    );
    const own = ownCallOf(span);
    if (!own && traceId === this.#notedTrace) return;
    this.#notedTrace = traceId;
    emit(this.#sink, "trace", { key: traceId, order, value: { own } });
  }

  /** @param before How many runs with its id were given out without the shuffle. */
  run(run: StoredConversation, before = 0): void {
    if (before > 0) emit(this.#sink, "run", { key: run.id, order: "", value: before });
    emit(this.#sink, "run", { key: run.id, order: this.#order(), value: run });
  }

  end(): void {
    emitRemarks(this.#sink, this.#read);
  }

  #order(): string {
    return this.#prefix + countOrder(this.#count++);
  }
}

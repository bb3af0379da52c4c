import { ATTRIBUTE } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { textIn } from "../own-spans/own-record.js";
import { isOwnSpan } from "../own-spans/own-spans.js";
import type { Span } from "../spans/span.js";
import { packSpan } from "./packed-span.js";
import { countOrder, emit, type Sink } from "./records.js";

/** Turns what is read into the shuffle's first records, which keep the order that it was read in. */
export class Scatter {
  readonly #sink: Sink;
  readonly #prefix: string;
  #count = 0;
  #spans = 0;
  #firstFile: string | undefined;
  #notedTrace: string | undefined;

  /** @param place Where this share of the input stands among the others. */
  constructor(sink: Sink, place = 0) {
    this.#sink = sink;
    this.#prefix = countOrder(place);
  }

  span(span: Span): void {
    const { traceId, attributes } = span;
    const order = this.#order();
    this.#spans++;
    this.#firstFile ??= span.file;
    if (!isOwnSpan(span)) {
      emit(this.#sink, "trace", { key: traceId, order, value: packSpan(span) });
      return;
    }
    const key = textIn(attributes[ATTRIBUTE.conversationId]) ?? traceId;
    emit(this.#sink, "own", { key, order, value: packSpan(span) });
    const tool = textIn(attributes[ATTRIBUTE.toolName]);
    if (tool === undefined && traceId === this.#notedTrace) return;
    this.#notedTrace = traceId;
    const own = tool === undefined ? null : { tool, id: textIn(attributes[ATTRIBUTE.callId]) };
    emit(this.#sink, "trace", { key: traceId, order, value: { own } });
  }

  /** @param before How many runs with its id were given out without the shuffle. */
  run(run: StoredConversation, before = 0): void {
    if (before > 0) emit(this.#sink, "run", { key: run.id, order: "", value: before });
    emit(this.#sink, "run", { key: run.id, order: this.#order(), value: run });
  }

  warning(warning: string): void {
    emit(this.#sink, "remark", { key: "", order: this.#order(), value: { warning } });
  }

  end(): void {
    const file = this.#firstFile;
    if (file !== undefined)
      emit(this.#sink, "remark", { key: "", order: this.#order(), value: { file, spans: this.#spans } });
  }

  #order(): string {
    return this.#prefix + countOrder(this.#count++);
  }
}

import { ForeignSpans } from "../foreign-spans/foreign-spans.js";
import { Remarks } from "../foreign-spans/remarks.js";
import { isOwnSpan, OwnSpans } from "../own-spans/own-spans.js";
import type { Span } from "../spans/span.js";
import type { StoredConversation } from "./stored-conversation.js";

export interface GroupOptions {
  /** Attributes that hold a conversation's id, tried before the well-known ones. */
  readonly conversationKeys?: readonly string[] | undefined;
}

/** Gathers spans, from any number of files and in any order, into conversations. */
export class SpanGrouper {
  readonly #own = new OwnSpans();
  readonly #foreign: ForeignSpans;
  #spans = 0;
  #firstFile: string | undefined;

  constructor({ conversationKeys = [] }: GroupOptions = {}) {
    this.#foreign = new ForeignSpans(conversationKeys);
  }

  add(span: Span): void {
    this.#spans++;
    this.#firstFile ??= span.file;
    if (isOwnSpan(span)) this.#own.add(span);
    this.#foreign.add(span);
  }

  /** `remarks` hears of how many spans there were, and of what was left out. */
  *conversations(remarks = new Remarks()): Iterable<StoredConversation> {
    if (this.#firstFile !== undefined) remarks.add({ file: this.#firstFile, spans: this.#spans });
    yield* this.#own.conversations();
    yield* this.#foreign.conversations((tally) => remarks.add({ tally }));
  }
}

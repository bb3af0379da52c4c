import { ForeignSpans, type Rebuilt } from "../foreign-spans/foreign-spans.js";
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
  #rebuilt: Rebuilt | undefined;
  #spans = 0;
  #firstFile: string | undefined;

  constructor({ conversationKeys = [] }: GroupOptions = {}) {
    this.#foreign = new ForeignSpans(conversationKeys);
  }

  get spans(): number {
    return this.#spans;
  }

  get firstFile(): string | undefined {
    return this.#firstFile;
  }

  add(span: Span): void {
    this.#spans++;
    this.#firstFile ??= span.file;
    this.#rebuilt = undefined;
    if (isOwnSpan(span)) {
      this.#own.add(span);
      this.#foreign.addOwn(span);
    } else this.#foreign.add(span);
  }

  *conversations(): Iterable<StoredConversation> {
    yield* this.#own.conversations();
    yield* this.#rebuild().conversations;
  }

  /** What was left out of the conversations, each with its cause and cure. */
  warnings(): string[] {
    return this.#rebuild().leftOut.warnings();
  }

  /** The whole message for when there is no conversation. */
  whyEmpty(): string {
    return this.#rebuild().leftOut.whyEmpty(this.#spans);
  }

  #rebuild(): Rebuilt {
    this.#rebuilt ??= this.#foreign.rebuild();
    return this.#rebuilt;
  }
}

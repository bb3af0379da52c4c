import { isOwnSpan, OwnSpans } from "../own-spans/own-spans.js";
import type { Span } from "../spans/span.js";
import type { StoredConversation } from "./stored-conversation.js";

/** Gathers spans, from any number of files and in any order, into conversations. */
export class SpanGrouper {
  readonly #own = new OwnSpans();
  #spans = 0;
  #foreignSpans = 0;
  #firstFile: string | undefined;

  get spans(): number {
    return this.#spans;
  }

  /** How many spans were of a kind that no conversation is rebuilt from. */
  get foreignSpans(): number {
    return this.#foreignSpans;
  }

  get firstFile(): string | undefined {
    return this.#firstFile;
  }

  add(span: Span): void {
    this.#spans++;
    this.#firstFile ??= span.file;
    if (isOwnSpan(span)) this.#own.add(span);
    else this.#foreignSpans++;
  }

  conversations(): Iterable<StoredConversation> {
    return this.#own.conversations();
  }
}

import { type Remark, Remarks } from "../foreign-spans/remarks.js";
import { recordsOf, type Sink, type Stream } from "../shuffle/records.js";
import { Scatter } from "../shuffle/scatter.js";
import { STAGES } from "../shuffle/stages.js";
import { heldBytesOf } from "../spans/held-bytes.js";
import type { Span } from "../spans/span.js";
import { SPILL_BYTES, Spill } from "../spill/spill.js";
import type { GroupOptions } from "./group-options.js";
import { SpanGrouper } from "./span-grouper.js";
import { numbered, type StoredConversation } from "./stored-conversation.js";

/** Roughly what it takes to remember an id, beyond its text. */
const ID_BYTES = 64;

/** Gives what `SpanGrouper` gives, in the same order, and past a limit does so through temporary files. */
export class BoundedGrouper {
  readonly #options: GroupOptions;
  readonly #limit: number;
  readonly #spill: Spill<Stream>;
  readonly #sink: Sink = (stream, line) => this.#spill.add(stream, line);
  readonly #scatter: Scatter;
  readonly #held: Span[] = [];
  #spanBytes = 0;
  readonly #copies = new Map<string, number>();
  #copyBytes = 0;
  /** Final once the conversations have been read. */
  readonly remarks = new Remarks();

  constructor(options: GroupOptions, limit = SPILL_BYTES) {
    this.#options = options;
    this.#limit = limit;
    this.#spill = new Spill(limit);
    this.#scatter = new Scatter(this.#sink, options);
  }

  /**
   * Keeps a span for later. A run or a log is already a conversation, so it is given back at once under an id of its
   * own, until there are too many ids to remember. From then on those come with the other conversations.
   */
  add(found: Span | StoredConversation): StoredConversation | undefined {
    if ("steps" in found) return this.#addWhole(found);
    this.#held.push(found);
    if (this.#spanBytes <= this.#limit) this.#spanBytes += heldBytesOf(found);
    if (this.#spanBytes > this.#limit) for (const held of this.#held.splice(0)) this.#scatter.span(held);
    return undefined;
  }

  #addWhole(run: StoredConversation): StoredConversation | undefined {
    const before = this.#copies.get(run.id) ?? 0;
    if (this.#copyBytes > this.#limit) {
      this.#scatter.run(run, before);
      return undefined;
    }
    if (before === 0) this.#copyBytes += run.id.length + ID_BYTES;
    this.#copies.set(run.id, before + 1);
    return numbered(run, before + 1);
  }

  /** Can be read once. */
  *conversations(): Iterable<StoredConversation> {
    const spill = this.#spill;
    this.#scatter.end();
    for (const { reads, run } of STAGES) while (spill.has(reads[0])) run(spill.take(reads), this.#sink);
    for (const { value } of recordsOf<"conversation">(spill.take(["conversation"]))) yield value;
    for (const { value } of recordsOf<"remark">(spill.take(["remark"]))) this.remarks.add(value as Remark);
    // Spans are held only if none went to the temporary files.
    const grouper = new SpanGrouper(this.#options);
    for (const span of this.#held.splice(0)) grouper.add(span);
    yield* grouper.conversations(this.remarks);
  }

  close(): void {
    this.#spill.close();
  }
}

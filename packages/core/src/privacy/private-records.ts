import type { LeakFinding } from "../checks/call-checks.js";
import { LIMITS } from "../limits.js";
import { TextSet } from "../text/text-set.js";
import { WEIGHTS } from "../weights.js";
import { QuoteIndex } from "./quote-index.js";
import { Readers } from "./readers.js";
import type { PrivateRecord } from "./split-records.js";
import { alreadySplit, type UnsplitRecords } from "./unsplit-records.js";

export type { PrivateRecord };

export function findingOf({ text, from, seq }: PrivateRecord): LeakFinding {
  return { how: from === undefined ? "lost" : text === undefined ? "read" : "quoted", from, source: seq };
}

/** What a call sends. */
export interface Outgoing {
  /** Undefined if it couldn't be read whole. */
  readonly text: string | undefined;
  /** Those of its recipients. */
  readonly addresses: readonly string[];
}

/** Past this weight, content is split even if nothing needs it, so that the limits on records bound the memory. */
const MAX_UNSPLIT_WEIGHT = 32_000_000;

/** The private records that a conversation and its sub-agents have read. */
export class PrivateRecords {
  readonly #onlyIfQuoted: boolean;
  #unsplit: UnsplitRecords[] = [];
  #unsplitWeight = 0;
  /** A record's number is its place here. */
  readonly #records: PrivateRecord[] = [];
  readonly #allNumbers: number[] = [];
  /** The numbers of those with no text, which count against every call. */
  readonly #always: number[] = [];
  readonly #distinct = new TextSet();
  readonly #readers = new Readers(this.#records);
  #quotes: QuoteIndex | undefined;
  #indexed = 0;
  #characters = 0;

  constructor(leak: "read" | "quoted") {
    this.#onlyIfQuoted = leak === "quoted";
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    const records = 2 * WEIGHTS.character * this.#characters + WEIGHTS.key * this.#records.length;
    return this.#unsplitWeight + records + this.#readers.weight + (this.#quotes?.weight ?? 0);
  }

  /** The first record that counts against a call whatever it quotes. */
  get unquoted(): PrivateRecord | undefined {
    this.#splitAll();
    return this.#recordAt(this.#always[0]);
  }

  add(content: UnsplitRecords): void {
    // Under `leak: read` only the readers matter, so content that has none isn't worth holding on to.
    const kept = this.#onlyIfQuoted || content.hasReaders ? content : alreadySplit(content.split(false));
    this.#unsplit.push(kept);
    this.#unsplitWeight += WEIGHTS.key + kept.weight;
    const savesNothing = this.#unsplit.length === 1 && kept.weight === 0;
    if (savesNothing || this.#unsplitWeight > MAX_UNSPLIT_WEIGHT) this.#splitAll();
  }

  /**
   * The first record that counts against a call and that some of its audience may not read, a quoted one before any
   * other. `audience` has the `wholeKeyOf` each member, and is empty for the public.
   */
  firstLeakedTo(audience: readonly string[], { text, addresses }: Outgoing): PrivateRecord | undefined {
    this.#splitAll();
    const firstClosed = this.#readers.firstClosedTo(audience, this.#allNumbers);
    if (firstClosed === undefined || text === undefined) return this.#recordAt(firstClosed);
    const quoted = this.#firstQuoted(audience, text, addresses);
    return this.#recordAt(quoted ?? this.#readers.firstClosedTo(audience, this.#always));
  }

  firstQuotedIn(text: string): PrivateRecord | undefined {
    this.#splitAll();
    return this.#recordAt(this.#firstQuoted([], text, []));
  }

  mayRead(reader: string, record: PrivateRecord): boolean {
    return this.#readers.mayRead(reader, record);
  }

  state(): readonly PrivateRecord[] {
    this.#splitAll();
    return this.#records;
  }

  #firstQuoted(audience: readonly string[], text: string, addresses: readonly string[]): number | undefined {
    if (this.#always.length === this.#records.length) return undefined;
    this.#quotes ??= new QuoteIndex();
    for (; this.#indexed < this.#records.length; this.#indexed++)
      this.#quotes.add(this.#indexed, this.#records[this.#indexed]?.text ?? "");
    let first: number | undefined;
    for (const holders of this.#quotes.quotedIn(this.#quotes.withoutOwn(text, addresses)) ?? [this.#allNumbers]) {
      const closed = this.#readers.firstClosedTo(audience, holders);
      if (closed !== undefined) first = Math.min(closed, first ?? closed);
    }
    return first;
  }

  #recordAt(number: number | undefined): PrivateRecord | undefined {
    return number === undefined ? undefined : this.#records[number];
  }

  #splitAll(): void {
    if (this.#unsplit.length === 0) return;
    // If splitting throws, the content stays listed, and the next check fails too rather than passing without it.
    for (const content of this.#unsplit) for (const record of content.split(this.#onlyIfQuoted)) this.#keep(record);
    [this.#unsplit, this.#unsplitWeight] = [[], 0];
  }

  #keep({ text, readers, from, seq }: PrivateRecord): void {
    const isFull = this.#records.length >= LIMITS.privateRecords;
    const keepsText =
      this.#onlyIfQuoted && !isFull && this.#characters + (text?.length ?? 0) <= LIMITS.privateCharacters;
    const record = { text: keepsText ? text : undefined, readers: isFull ? [] : readers, from, seq };
    // A file that is read again, or under `leak: read` another record with the same readers, adds nothing.
    // One with no text counts against every call, so it must not pass for one whose text is empty.
    const key = record.readers.join("\n") + (record.text === undefined ? "\n" : `\0${record.text}`);
    if (!this.#distinct.add(key)) return;
    this.#characters += key.length;
    this.#allNumbers.push(this.#records.length);
    if (record.text === undefined) this.#always.push(this.#records.length);
    this.#records.push(record);
  }
}

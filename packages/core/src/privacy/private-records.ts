import type { LeakFinding } from "../checks/call-checks.js";
import { LIMITS } from "../limits.js";
import { TextSet } from "../text/text-set.js";
import { WEIGHTS } from "../weights.js";
import { QuoteIndex } from "./quote-index.js";
import type { RecordContent } from "./split-records.js";

/** Snapshots store these keys. */
export interface PrivateRecord extends RecordContent {
  /** The tool, or the input's name. Left out for what lost turns may have read. */
  readonly from?: string | undefined;
  /** Its event, unless that is a sub-agent's. */
  readonly seq?: number | undefined;
}

export function findingOf({ text, from, seq }: PrivateRecord): LeakFinding {
  return { how: from === undefined ? "lost" : text === undefined ? "read" : "quoted", from, source: seq };
}

/** The private records that a conversation and its sub-agents have read. */
export class PrivateRecords {
  readonly #records: PrivateRecord[] = [];
  /** Those with no text, which count against every call. */
  readonly #always: PrivateRecord[] = [];
  readonly #distinct = new TextSet();
  readonly #quotes = new QuoteIndex();
  readonly #onlyIfQuoted: boolean;
  #indexed = 0;
  #characters = 0;

  constructor(leak: "read" | "quoted") {
    this.#onlyIfQuoted = leak === "quoted";
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return 2 * WEIGHTS.character * this.#characters + WEIGHTS.key * this.#records.length + this.#quotes.weight;
  }

  /** The first record that counts against a call whatever it quotes. */
  get unquoted(): PrivateRecord | undefined {
    return this.#always[0];
  }

  add({ text, readers, from, seq }: PrivateRecord): void {
    const isFull = this.#records.length >= LIMITS.privateRecords;
    const keepsText =
      this.#onlyIfQuoted && !isFull && this.#characters + (text?.length ?? 0) <= LIMITS.privateCharacters;
    const record = { text: keepsText ? text : undefined, readers: isFull ? [] : readers, from, seq };
    // A file that is read again, or under `leak: read` another record with the same readers, adds nothing.
    const key = `${record.readers.join("\n")}\0${record.text ?? ""}`;
    if (!this.#distinct.add(key)) return;
    this.#characters += key.length;
    this.#records.push(record);
    if (record.text === undefined) this.#always.push(record);
  }

  /**
   * The records that count against a call which sends this text to these addresses. Undefined text couldn't be read
   * whole.
   */
  countingAgainst(text: string | undefined, addresses: readonly string[]): readonly PrivateRecord[] {
    if (text === undefined || this.#always.length === this.#records.length) return this.#records;
    return [...this.quotedIn(text, addresses), ...this.#always];
  }

  quotedIn(text: string, addresses: readonly string[] = []): readonly PrivateRecord[] {
    if (this.#always.length === this.#records.length) return [];
    for (; this.#indexed < this.#records.length; this.#indexed++)
      this.#quotes.add(this.#indexed, this.#records[this.#indexed]?.text ?? "");
    const quoted = this.#quotes.quotedIn(this.#quotes.withoutOwn(text, addresses));
    return quoted ? [...quoted].sort((a, b) => a - b).flatMap((at) => this.#records[at] ?? []) : this.#records;
  }

  state(): readonly PrivateRecord[] {
    return this.#records;
  }
}

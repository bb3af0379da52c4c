import type { RequestedCall } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { PartialSummary } from "../statistics/summary-accumulator.js";
import type { PackedPart } from "./packed-part.js";
import type { PackedSpan } from "./packed-span.js";
import type { Tally } from "./tallies.js";

/** Where a part belongs: in a named group, or wherever an earlier part does. */
export type Target = { readonly group: string } | { readonly part: string };

/** Of a part's links, the one with the highest rank holds. */
export interface Link {
  readonly rank: number;
  readonly to: Target;
  /** The part that it points at has been asked where that one belongs. */
  readonly asked?: boolean;
}

/** What becomes of a group of parts. */
export interface Assembled {
  readonly conversation?: StoredConversation;
  readonly tally?: Tally;
}

/** The records of each stream, with what their key is. */
export interface Streams {
  /** A benchmark run's id: the run, or how many with that id came before any was shuffled. */
  run: StoredConversation | number;
  /** A conversation's id: spangate's own spans. */
  own: PackedSpan;
  /** A trace's id: other spans, and a note of each call or request that spangate recorded there. */
  trace: PackedSpan | { readonly own: RequestedCall | null };
  /** A call: the parts that make it, and those with no conversation id that open with it. */
  call: { readonly to: Target; readonly waits: boolean } | { readonly part: string; readonly rank: number };
  /** A part: its best link so far. */
  link: Link;
  /** A part: a better link, or a later part's question where this one belongs. */
  news: Link | { readonly part: string; readonly rank: number };
  /** A part: itself, until its group is known. */
  unplaced: PackedPart;
  /** A group's name: its parts. */
  group: PackedPart;
  /** A service: first the kinds of its stray spans, then what each would become. */
  stray: string | Assembled;
  /** The place in the output. */
  conversation: StoredConversation;
  /** One key for all: what the final report needs. */
  remark:
    | { readonly tally: Tally }
    | { readonly warning: string }
    | { readonly file: string; readonly spans: number }
    | { readonly summary: PartialSummary; readonly conversations: number };
}

export type Stream = keyof Streams;

/** Takes a record's line, which is `key`, `order` and the value, with tabs between. Sorting lines groups them by key. */
export type Sink = (stream: Stream, line: string) => void;

export interface ShuffleRecord<Value> {
  readonly key: string;
  /** Sorts the records of one key. Only letters, digits and dots. */
  readonly order: string;
  readonly value: Value;
}

export function emit<Name extends Stream>(sink: Sink, stream: Name, record: ShuffleRecord<Streams[Name]>): void {
  sink(stream, `${JSON.stringify(record.key)}\t${record.order}\t${JSON.stringify(record.value)}`);
}

export function* recordsOf<Name extends Stream>(lines: Iterable<string>): Iterable<ShuffleRecord<Streams[Name]>> {
  for (const line of lines) {
    const keyEnd = line.indexOf("\t");
    const orderEnd = line.indexOf("\t", keyEnd + 1);
    yield {
      key: JSON.parse(line.slice(0, keyEnd)),
      order: line.slice(keyEnd + 1, orderEnd),
      value: JSON.parse(line.slice(orderEnd + 1)),
    };
  }
}

/** Each key's records in turn. They are streamed, so the caller reads them all before it asks for the next key. */
export function* byKey<Name extends Stream>(
  lines: Iterable<string>,
): Iterable<[key: string, records: Iterable<ShuffleRecord<Streams[Name]>>]> {
  const records = recordsOf<Name>(lines)[Symbol.iterator]();
  let next = records.next();
  function* sameKey(key: string) {
    for (; !next.done && next.value.key === key; next = records.next()) yield next.value;
  }
  while (!next.done) yield [next.value.key, sameKey(next.value.key)];
}

/** Text that sorts as the counts do. */
export function countOrder(count: number): string {
  const digits = count.toString(36);
  return digits.length.toString(36) + digits;
}

const BEFORE_ANY_TIME = 10n ** 30n;

/** Text that sorts as the times do, those before 1970 included. */
export function timeOrder(nanos: bigint): string {
  return (nanos + BEFORE_ANY_TIME).toString(16).padStart(26, "0");
}

import type { ForeignSpan, ToolCall } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Assembled } from "../foreign-spans/assemble.js";
import type { Remark, Remarks } from "../foreign-spans/remarks.js";
import type { ForeignRecord } from "../logs/trace-logs.js";
import type { OwnSpan } from "../own-spans/own-record.js";
import { jsonText } from "./json-text.js";
import type { PackedPart } from "./packed-part.js";

/** Where a part belongs: in a named group, or wherever an earlier part does. */
export type Destination = { readonly group: string } | { readonly part: string };

/** A guess at where a part belongs. Of a part's links, the one with the highest rank is followed. */
export interface Link {
  readonly rank: number;
  readonly to: Destination;
  /** The part that it points at has been asked where that one belongs. */
  readonly asked?: boolean;
}

/** The result of the work on a conversation. */
export interface Finished {
  readonly result: unknown;
}

/** The value of a record in each stream. A comment says what the key is, and then what is filed under it. */
export interface Streams {
  /** A run's or a log's id: its conversation, or how many with that id were read before the shuffle began. */
  run: StoredConversation | number;
  /** A conversation's id: spangate's own spans. */
  own: OwnSpan;
  /**
   * A trace's id: its log records, then other spans, and a note of each call or request that spangate recorded there.
   */
  trace: ForeignSpan | ForeignRecord | { readonly own: ToolCall | undefined };
  /** A call: the parts that make it. */
  made: { readonly to: Destination; readonly waits: boolean };
  /** A call: the parts with no conversation id that open with it. */
  sought: { readonly part: string; readonly rank: number };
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
  /** The place in the output: what was made of a conversation where it was assembled, in place of the conversation. */
  finished: Finished;
  /** One key for all: what the final report needs. */
  remark: Remark | { readonly warning: string } | { readonly summary: unknown };
}

export type Stream = keyof Streams;

/**
 * Takes a record's line, which is `key`, `order` and the value, with tabs between. Sorting lines groups them by key.
 */
export type Sink = (stream: Stream, line: string) => void;

/** Takes a finished conversation. `place` sorts as the output does. */
export type Deliver = (conversation: StoredConversation, place: Omit<ShuffleRecord<never>, "value">) => void;

export interface ShuffleRecord<Value> {
  readonly key: string;
  /** Sorts the records of one key. Only letters, digits and dots. */
  readonly order: string;
  readonly value: Value;
}

export function emit<Name extends Stream>(sink: Sink, stream: Name, record: ShuffleRecord<Streams[Name]>): void {
  sink(stream, lineOf(record.key, record.order, jsonText(record.value)));
}

export function emitRemarks(sink: Sink, remarks: Remarks): void {
  for (const [value, order] of remarks.sums()) emit(sink, "remark", { key: "", order, value });
}

export function lineOf(key: string, order: string, value: string): string {
  return `${JSON.stringify(key)}\t${order}\t${value}`;
}

/** Values are JSON, except for spans. */
type ReadValue<Name extends Stream> = (text: string) => Streams[Name];

export function* recordsOf<Name extends Stream>(
  lines: Iterable<string>,
  read: ReadValue<Name> = JSON.parse,
): Iterable<ShuffleRecord<Streams[Name]>> {
  let keyText = "";
  let key = "";
  for (const line of lines) {
    const keyEnd = line.indexOf("\t");
    const orderEnd = line.indexOf("\t", keyEnd + 1);
    if (line.slice(0, keyEnd) !== keyText) {
      keyText = line.slice(0, keyEnd);
      key = JSON.parse(keyText);
    }
    yield { key, order: line.slice(keyEnd + 1, orderEnd), value: read(line.slice(orderEnd + 1)) };
  }
}

/** Each key's records in turn. They are streamed, so the caller reads them all before it asks for the next key. */
export function* byKey<Name extends Stream>(
  lines: Iterable<string>,
  read?: ReadValue<Name>,
): Iterable<[key: string, records: Iterable<ShuffleRecord<Streams[Name]>>]> {
  const records = recordsOf<Name>(lines, read)[Symbol.iterator]();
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

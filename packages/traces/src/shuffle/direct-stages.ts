import { numbered } from "../conversations/stored-conversation.js";
import { OwnSpans } from "../own-spans/own-spans.js";
import { unpackOwnSpan } from "./packed-span.js";
import { byKey, countOrder, emit, type Sink, timeOrder } from "./records.js";

// Runs and spangate's own spans name their conversation, so they need one stage each. In the output, runs come
// first (0), then the conversations of own spans (1), then those of other spans (2).

export function numberRuns(lines: Iterable<string>, sink: Sink): void {
  for (const [, records] of byKey<"run">(lines)) {
    let copies = 0;
    for (const { order, value } of records) {
      if (typeof value === "number") copies = value;
      else emit(sink, "conversation", { key: `0${order}`, order: "", value: numbered(value, ++copies) });
    }
  }
}

export function assembleOwn(lines: Iterable<string>, sink: Sink): void {
  for (const [id, records] of byKey<"own">(lines, unpackOwnSpan)) {
    const own = new OwnSpans();
    let start: bigint | undefined;
    for (const { value: span } of records) {
      if (start === undefined || span.start < start) start = span.start;
      own.add(span);
    }
    const key = `1${timeOrder(start ?? 0n)}${Buffer.from(id, "utf16le").swap16().toString("hex")}`;
    let branch = 0;
    for (const value of own.conversations()) emit(sink, "conversation", { key, order: countOrder(branch++), value });
  }
}

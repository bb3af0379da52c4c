import { numbered } from "../conversations/stored-conversation.js";
import { ownConversations } from "../own-spans/own-spans.js";
import { unpackOwnSpan } from "./packed-span.js";
import { byKey, countOrder, type Deliver, type Sink, timeOrder } from "./records.js";

// Runs, logs and spangate's own spans name their conversation, so they need one stage each. The first digit of a
// conversation's key orders the output: runs and logs (0), then own spans (1), then other spans (2).

export function numberRuns(lines: Iterable<string>, _sink: Sink, deliver: Deliver): void {
  for (const [, records] of byKey<"run">(lines)) {
    let copies = 0;
    for (const { order, value } of records) {
      if (typeof value === "number") copies = value;
      else deliver(numbered(value, ++copies), { key: `0${order}`, order: "" });
    }
  }
}

export function assembleOwn(lines: Iterable<string>, _sink: Sink, deliver: Deliver): void {
  for (const [id, records] of byKey<"own">(lines, unpackOwnSpan)) {
    const spans = Array.from(records, ({ value }) => value);
    const { start } = spans.reduce((first, span) => (span.start < first.start ? span : first));
    // The id is in hex that sorts as JavaScript sorts the id itself.
    const key = `1${timeOrder(start)}${Buffer.from(id, "utf16le").swap16().toString("hex")}`;
    let branch = 0;
    for (const value of ownConversations(spans)) deliver(value, { key, order: countOrder(branch++) });
  }
}

import { ATTRIBUTE, type RequestedCall } from "../../../core/src/index.js";
import type { GroupOptions } from "../conversations/span-grouper.js";
import { activityOf, type ForeignRecord, placeOf } from "../foreign-spans/foreign-record.js";
import { partsOf } from "../foreign-spans/foreign-spans.js";
import { routePart } from "./link-parts.js";
import { unpackSpan } from "./packed-span.js";
import { QuickHistories } from "./quick-histories.js";
import { byKey, countOrder, type Sink, timeOrder } from "./records.js";
import { Tallies } from "./tallies.js";

/** Splits each trace into its parts, as `ForeignSpans` does, and sends each toward its group. */
export function splitTraces(lines: Iterable<string>, sink: Sink, { conversationKeys = [] }: GroupOptions): void {
  const tallies = new Tallies();
  for (const [traceId, found] of byKey<"trace">(lines)) {
    const records = new Map<string, ForeignRecord>();
    let histories: QuickHistories | undefined;
    let ownCalls: RequestedCall[] | undefined;
    for (const { value } of found) {
      if ("own" in value) {
        ownCalls ??= [];
        if (value.own) ownCalls.push(value.own);
        continue;
      }
      const span = unpackSpan(value);
      const gated = String(span.attributes[ATTRIBUTE.gated]) === "true";
      if (gated) ownCalls ??= [];
      const known = records.get(span.spanId);
      if (known && known.end >= span.end) continue;
      histories ??= new QuickHistories();
      const activity = gated ? undefined : activityOf(span, histories);
      records.set(span.spanId, { ...placeOf(span, conversationKeys), activity });
    }
    if (records.size === 0) continue;
    const parts = partsOf(traceId, records);
    if (parts.length === 0 && !ownCalls) tallies.add(["noActivity", records.size], "");
    for (const [index, part] of parts.entries()) {
      const order = `${timeOrder(part.start)}${timeOrder(part.end)}${traceId}.${countOrder(index)}`;
      routePart(part, { order, ownCalls }, sink);
    }
  }
  tallies.send(sink);
}

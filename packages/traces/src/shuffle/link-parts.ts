import { callLinksOf, continues, familyOf, OPENING_CALL, type Part } from "../../../transcript/src/index.js";
import { packPart } from "./packed-part.js";
import { byKey, type Destination, emit, type Link, type Sink } from "./records.js";

// `joinTraces` needs all of a conversation's parts at once. These stages bring them together on disk: a part with no
// conversation id finds the part that made the call it opens with, and then follows such links back to the first part.
// A part is named by its `order`.

/** A part that continues no other is a conversation by itself. That link has the lowest rank, so any other beats it. */
const ALONE = OPENING_CALL - 1;

/** Sends a part to its group, or asks who made the calls that it opens with. */
export function routePart(part: Part, order: string, sink: Sink): void {
  const { sought, made } = callLinksOf(part);
  const group = part.conversationId === undefined ? part.traceId : familyOf(part.conversationId);
  const value = packPart(part);
  if (sought.size === 0) emit(sink, "group", { key: group, order, value });
  else {
    emit(sink, "link", { key: order, order: "0", value: { rank: ALONE, to: { group } } });
    emit(sink, "unplaced", { key: order, order: "1", value });
  }
  for (const [key, rank] of sought) emit(sink, "sought", { key, order: `${order}0`, value: { part: order, rank } });

  const to: Destination = sought.size === 0 ? { group } : { part: order };
  for (const [key, waits] of made) emit(sink, "made", { key, order: `${order}1`, value: { to, waits } });
}

/** Tells each part that opens with a call which part made it last. */
export function matchCalls(lines: Iterable<string>, sink: Sink): void {
  for (const [, records] of byKey<"sought" | "made">(lines)) {
    let maker: { to: Destination; waits: boolean } | undefined;
    for (const { value } of records) {
      if ("to" in value) maker = value;
      else if (maker && continues(value.rank, maker))
        emit(sink, "news", { key: value.part, order: "0", value: { rank: value.rank, to: maker.to } });
    }
  }
}

/**
 * One round of pointer jumping: if A links to B and B to C, then A asks B, and next links straight to C. A chain of n
 * parts takes about 2 log n rounds.
 */
export function followLinks(lines: Iterable<string>, sink: Sink): void {
  for (const [key, records] of byKey<"link" | "news">(lines)) {
    let best: Link | undefined;
    for (const { value } of records) {
      if ("to" in value) best = best && best.rank > value.rank ? best : value;
      else if (best) emit(sink, "news", { key: value.part, order: "0", value: { rank: value.rank + 1, to: best.to } });
    }
    if (!best) continue;
    if ("part" in best.to && !best.asked)
      emit(sink, "news", { key: best.to.part, order: "1", value: { part: key, rank: best.rank } });
    emit(sink, "link", { key, order: "0", value: { ...best, asked: true } });
  }
}

export function placeParts(lines: Iterable<string>, sink: Sink): void {
  for (const [order, records] of byKey<"link" | "unplaced">(lines)) {
    let to: Destination | undefined;
    for (const { value } of records) {
      // Records of one order come in any order, so a second link would make the result a matter of chance.
      if ("to" in value && to) throw new Error("a part has two links, so a stream was read twice");
      if ("to" in value) to = value.to;
      else if (to && "group" in to) emit(sink, "group", { key: to.group, order, value });
      else throw new Error("a part was placed before its links had been followed to their end");
    }
  }
}

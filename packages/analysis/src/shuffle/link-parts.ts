import type { RequestedCall } from "../../../core/src/index.js";
import { messagesOf } from "../foreign-spans/histories.js";
import type { Part } from "../foreign-spans/join-traces.js";
import { descendants } from "../foreign-spans/trace-tree.js";
import { type PackedPart, packPart } from "./packed-part.js";
import { byKey, emit, type Link, type Sink, type Target } from "./records.js";

// These stages find the group that `joinTraces` would put each part in. A part is known by its order.

/** The ranks below those of the calls that a part's history repeats, which count from 0. */
const OPENING_CALL = -1;
const ALONE = -2;

/** Sends a part to its group, or asks who made the calls that it opens with. */
export function routePart(
  part: Part,
  { order, ownCalls }: { order: string; ownCalls: PackedPart["ownCalls"] },
  sink: Sink,
): void {
  const activities = descendants(part.roots).map(({ activity }) => activity);
  const keyOf = ({ id, tool }: RequestedCall) => `${activities[0]?.service} ${id} ${tool}`;
  const turns = activities.filter(({ kind }) => kind === "model");
  const sought = new Map<string, number>();
  if (part.conversationId === undefined) {
    const opening = activities.find(({ kind }) => kind !== "agent" && kind !== "retrieval")?.call;
    if (opening?.id !== undefined) sought.set(keyOf(opening), OPENING_CALL);
    const repeated = messagesOf(turns[0]?.history).flatMap((each) => (each.role === "assistant" ? each.calls : []));
    for (const [rank, call] of repeated.entries()) if (call.id !== undefined) sought.set(keyOf(call), rank);
  }
  // A repeated recording is named "id (2)", and shares its group with any conversation that has that very id.
  const group = part.conversationId?.replace(/ \(\d{1,3}\)$/, "") ?? part.traceId;
  const value = packPart(part, ownCalls);
  if (sought.size === 0) emit(sink, "group", { key: group, order, value });
  else {
    emit(sink, "link", { key: order, order: "0", value: { rank: ALONE, to: { group } } });
    emit(sink, "unplaced", { key: order, order: "1", value });
  }
  for (const [key, rank] of sought) emit(sink, "call", { key, order: `${order}0`, value: { part: order, rank } });

  const to: Target = sought.size === 0 ? { group } : { part: order };
  const waiting = turns.at(-1)?.calls ?? [];
  const asked = activities.flatMap(({ calls }) => calls ?? []).filter(({ id }) => id !== undefined);
  const made = new Map(asked.map((call) => [keyOf(call), waiting.includes(call)]));
  for (const [key, waits] of made) emit(sink, "call", { key, order: `${order}1`, value: { to, waits } });
}

/** Tells each part that opens with a call which part made it last. */
export function matchCalls(lines: Iterable<string>, sink: Sink): void {
  for (const [, records] of byKey<"call">(lines)) {
    let maker: { to: Target; waits: boolean } | undefined;
    for (const { value } of records) {
      if ("to" in value) maker = value;
      else if (maker && (maker.waits || value.rank !== OPENING_CALL))
        emit(sink, "news", { key: value.part, order: "0", value: { rank: value.rank, to: maker.to } });
    }
  }
}

/** One round in which parts take over the link of the part they point at, so a chain of n ends in about 2 log n. */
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
    let to: Target | undefined;
    for (const { value } of records) {
      if ("to" in value) to = value.to;
      else if (to && "group" in to) emit(sink, "group", { key: to.group, order, value });
      else throw new Error("a part was placed before its links had been followed to their end");
    }
  }
}

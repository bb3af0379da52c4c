import { joinTraces } from "../../../transcript/src/index.js";
import { type Assembled, assemble, judgeStray, strayOf } from "../foreign-spans/assemble.js";
import { unpackParts } from "./packed-part.js";
import { byKey, emit, type Sink } from "./records.js";
import { Tallies } from "./tallies.js";

/** Makes conversations of each group's parts. A stray span is judged later, with the other strays of its service. */
export function assembleGroups(lines: Iterable<string>, sink: Sink): void {
  const tallies = new Tallies();
  for (const [, records] of byKey<"group">(lines)) {
    const orders = unpackParts(records);
    for (const [id, group] of joinTraces([...orders.keys()], (tally) => tallies.add(tally, ""))) {
      const order = (group[0] && orders.get(group[0])) ?? "";
      const value = assemble(id, group);
      const stray = strayOf(group);
      if (stray) {
        const key = JSON.stringify([stray.service]);
        emit(sink, "stray", { key, order: "", value: stray.kind });
        if (value) emit(sink, "stray", { key, order, value });
      } else if (value) deliver(value, order, sink, tallies);
    }
  }
  tallies.send(sink);
}

export function judgeStrays(lines: Iterable<string>, sink: Sink): void {
  const tallies = new Tallies();
  for (const [, records] of byKey<"stray">(lines)) {
    const kinds = new Set<string>();
    for (const { order, value } of records) {
      if (typeof value === "string") kinds.add(value);
      else deliver(judgeStray(value, kinds), order, sink, tallies);
    }
  }
  tallies.send(sink);
}

function deliver({ conversation, tally }: Assembled, order: string, sink: Sink, tallies: Tallies): void {
  if (conversation) emit(sink, "conversation", { key: `2${order}`, order: "", value: conversation });
  tallies.add(tally, order);
}

import { joinTraces, type Part } from "../foreign-spans/join-traces.js";
import { mayBeSameCall } from "../foreign-spans/same-call.js";
import { toConversation } from "../foreign-spans/to-conversation.js";
import { descendants } from "../foreign-spans/trace-tree.js";
import { type PackedPart, unpackPart } from "./packed-part.js";
import { QuickHistories } from "./quick-histories.js";
import { type Assembled, byKey, emit, type Sink } from "./records.js";
import { Tallies } from "./tallies.js";

/** Makes conversations of each group's parts, as `ForeignSpans` does. A stray span waits for the rest of its service. */
export function assembleGroups(lines: Iterable<string>, sink: Sink): void {
  const tallies = new Tallies();
  for (const [, records] of byKey<"group">(lines)) {
    const histories = new QuickHistories();
    const parts = new Map<Part, { order: string; ownCalls: PackedPart["ownCalls"] }>();
    for (const { order, value } of records)
      parts.set(unpackPart(value, histories), { order, ownCalls: value.ownCalls });
    for (const [id, group] of joinTraces([...parts.keys()], () => tallies.add(["repeatedRecordings", 1], ""))) {
      const [first] = group;
      const order = (first && parts.get(first)?.order) ?? "";
      const recorded = group.map((part) => parts.get(part)?.ownCalls).filter((calls) => calls !== undefined);
      const value = assemble(id, group, recorded);
      const stray = group.length === 1 && first?.lone && first.conversationId === undefined && first.roots[0]?.activity;
      if (stray) {
        const key = JSON.stringify([stray.service]);
        emit(sink, "stray", { key, order: "", value: stray.kind });
        if (value) emit(sink, "stray", { key, order, value });
      } else if (value) deliver(value, order, sink, tallies);
    }
  }
  tallies.send(sink);
}

/** Leaves out the strays of a service whose model spans and tool spans both stray. */
export function judgeStrays(lines: Iterable<string>, sink: Sink): void {
  const tallies = new Tallies();
  for (const [, records] of byKey<"stray">(lines)) {
    const kinds = new Set<string>();
    for (const { order, value } of records) {
      if (typeof value === "string") kinds.add(value);
      else deliver(kinds.has("model") && kinds.has("tool") ? { tally: ["scattered", 1] } : value, order, sink, tallies);
    }
  }
  tallies.send(sink);
}

/** Undefined when spangate's own spans hold all of it. */
function assemble(
  id: string,
  group: readonly Part[],
  recorded: readonly NonNullable<PackedPart["ownCalls"]>[],
): Assembled | undefined {
  const ownCalls = recorded.flat();
  const { conversation, structuredOutputs } = toConversation(id, group, (call) =>
    ownCalls.some((own) => mayBeSameCall(own, call)),
  );
  const kept: Assembled = { conversation, tally: ["structuredOutputs", structuredOutputs] };
  if (conversation.steps.some(({ kind }) => kind === "call")) return kept;
  if (recorded.length > 0) return undefined;
  const activities = descendants(group.flatMap(({ roots }) => roots)).map(({ activity }) => activity);
  if (activities.some(({ history, calls }) => history ?? calls)) return kept;
  return { tally: [activities.some(({ kind }) => kind === "model") ? "noContent" : "noActivity", activities.length] };
}

function deliver({ conversation, tally }: Assembled, order: string, sink: Sink, tallies: Tallies): void {
  if (conversation) emit(sink, "conversation", { key: `2${order}`, order: "", value: conversation });
  if (tally) tallies.add(tally, order);
}

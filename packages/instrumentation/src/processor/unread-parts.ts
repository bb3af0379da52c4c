import {
  attributeLabels,
  findConversationId,
  type Part,
  partsOf,
  recordOf,
  type SpanRecord,
} from "../../../transcript/src/index.js";
import { ancestorsOf, type OpenSpan, type OpenTrace } from "./open-traces.js";
import { viewOf } from "./sdk-span.js";

/** What a span says at this moment. Some instrumentation fills a span in only as it ends. */
export function currentRecord(trace: OpenTrace, open: OpenSpan, now: bigint): SpanRecord {
  const record = open.record ?? recordOf(trace.id, viewOf(open.span, open.start, now), trace.histories);
  const { activity } = record;
  if (open.ended || (activity?.history ?? activity?.call?.arguments) !== undefined) open.record = record;
  return record;
}

/**
 * The spans that the builder hasn't read, in the form that stored traces take. Some that are still open come with them:
 * those above them, which may hold the prompt or the conversation's id, and slower calls that started first.
 */
export function takeUnreadParts(
  trace: OpenTrace,
  latest: OpenSpan,
  now: bigint,
  labelNames: readonly string[],
): Part[] {
  const spans = new Set(trace.unread.splice(0));
  const ended = latest.record?.activity?.call;
  for (const open of trace.spans.values()) {
    if (open.start > latest.start) break;
    if (open.record) continue;
    const { activity } = currentRecord(trace, open, now);
    // If the call that ended shows no arguments, a slower call won't show any either, so only its tool's name is
    // awaited.
    const isNamed = activity?.call !== undefined && activity.call.tool !== open.span.name;
    if (open.record || (isNamed && ended && ended.arguments === undefined)) spans.add(open);
  }
  for (const open of [...spans]) for (const outer of ancestorsOf(open)) spans.add(outer);
  if (spans.size === 0) return [];

  const ids = new Map([...spans].map((open) => [open, conversationOf(open)]));
  // A more specific attribute that turns up later must not split a conversation that has begun.
  trace.idRank ??= Math.min(...[...ids.values()].map((id) => id?.rank ?? Number.POSITIVE_INFINITY));
  const models = [...spans].filter((open) => currentRecord(trace, open, now).activity?.kind === "model");
  const above = ancestorsOf(latest);
  const records = new Map<string, SpanRecord>();
  for (const [open, id] of ids) {
    const record = currentRecord(trace, open, now);
    const { activity } = record;
    // A retrieval's documents and a phase's outcome are known only at its end.
    const counts = activity && (open.ended || (activity.kind !== "retrieval" && activity.kind !== "phase"));
    // Given again without its earlier tools, a model's span would be merged with the next request inside it.
    const isRead = open.ranTool && open !== latest && models.some(({ start }) => start > open.start);
    if (activity?.kind === "model" && latest.record?.activity?.call && above.includes(open)) open.ranTool = true;
    records.set(open.span.spanContext().spanId, {
      ...record,
      end: open.ended ? record.end : now,
      labels: attributeLabels(labelNames, open.span.attributes, open.span.resource?.attributes),
      conversation: id?.rank === trace.idRank ? id : undefined,
      activity: counts && !isRead ? { ...activity, running: !open.ended, ranModel: open.ranModel } : undefined,
    });
  }
  return partsOf(trace.id, records);
}

function conversationOf({ span }: OpenSpan): ReturnType<typeof findConversationId> {
  const { attributes, resource } = span;
  return findConversationId(attributes) ?? findConversationId(resource?.attributes ?? {});
}

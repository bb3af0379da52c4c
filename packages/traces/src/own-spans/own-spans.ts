import { ATTRIBUTE, append, type Json, SPAN_SCHEMA } from "../../../core/src/index.js";
import { attributeLabels } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { countIn, type Span, textIn } from "../spans/span.js";
import { branchesOf, type StoredSegment } from "./branches.js";
import { type OwnSpan, toOwnAnswer, toOwnRecord } from "./own-record.js";

export function ownConversationId({ attributes, traceId }: OwnSpan): string {
  return textIn(attributes[ATTRIBUTE.conversationId]) ?? traceId;
}

export function isOwnSpan(span: Span): boolean {
  return span.attributes[ATTRIBUTE.schema] !== undefined && segmentOf(span) !== undefined;
}

export function withLabels(span: Span, labelAttributes: readonly string[] | undefined): OwnSpan {
  const labels = attributeLabels(labelAttributes, span.attributes, span.resource);
  return labels ? { ...span, labels } : span;
}

function segmentOf({ attributes }: OwnSpan): Json | undefined {
  return attributes[ATTRIBUTE.segment] ?? attributes[ATTRIBUTE.answerSegment];
}

/** Gathers spangate's own spans into conversations, in any order and with any repeats. */
export function* ownConversations(spans: readonly OwnSpan[]): Iterable<StoredConversation> {
  const byId = new Map<string, OwnSpan[]>();
  for (const span of spans) append(byId, ownConversationId(span), span);
  const earliest = (segments: StoredSegment[]): bigint => segments[0]?.time ?? 0n;
  const all = Array.from(byId, ([id, itsSpans]) => ({ id, segments: segmentsOf(itsSpans) }));
  all.sort((a, b) => Number(earliest(a.segments) - earliest(b.segments)) || (a.id < b.id ? -1 : 1));
  for (const { id, segments } of all) yield* branchesOf(id, segments);
}

/** One conversation's segments, earliest first. */
function segmentsOf(spans: readonly OwnSpan[]): StoredSegment[] {
  const segments = new Map<string, StoredSegment>();
  for (const span of spans) {
    const id = textIn(segmentOf(span)) ?? "";
    const segment = segments.get(id) ?? {
      id,
      parentId: textIn(span.attributes[ATTRIBUTE.segmentParent]),
      start: countIn(span.attributes[ATTRIBUTE.segmentStart]) ?? 0,
      records: new Map(),
      answers: new Map(),
      labels: {},
      problems: new Set(),
      time: span.start,
      file: span.file,
    };
    segments.set(id, segment);
    addSpan(segment, span);
  }
  // An attribute's label comes from the earliest span that has it, and yields to one that the gate was given.
  for (const span of spans.filter(({ labels }) => labels).sort(inOrderOfEvents)) {
    const segment = segments.get(textIn(segmentOf(span)) ?? "");
    if (segment) Object.assign(segment.labels, { ...span.labels, ...segment.labels });
  }
  return [...segments.values()].sort(earliestFirst);
}

function inOrderOfEvents(a: OwnSpan, b: OwnSpan): number {
  const placeOf = ({ attributes }: OwnSpan): number => countIn(attributes[ATTRIBUTE.seq]) ?? -1;
  return placeOf(a) - placeOf(b) || Number(a.start - b.start);
}

/**
 * The SDK stamps a span's start to the millisecond, so two segments can tie. A later request has more earlier turns to
 * rebuild from its message history, so the segment with more rebuilt events then goes last.
 */
function earliestFirst(a: StoredSegment, b: StoredSegment): number {
  return Number(a.time - b.time) || rebuiltCount(a) - rebuiltCount(b) || a.start - b.start || (a.id < b.id ? -1 : 1);
}

function rebuiltCount({ records }: StoredSegment): number {
  return [...records.values()].filter(({ rebuilt }) => rebuilt).length;
}

function addSpan(segment: StoredSegment, span: OwnSpan): void {
  const { attributes } = span;
  if (span.start < segment.time) Object.assign(segment, { time: span.start, file: span.file });
  const schema = countIn(attributes[ATTRIBUTE.schema]);
  if (schema !== SPAN_SCHEMA) {
    segment.problems.add(`spans in format ${schema ?? "unknown"} were left out; this release reads ${SPAN_SCHEMA}`);
    return;
  }
  addLabels(segment.labels, span);
  if (attributes[ATTRIBUTE.event] === "request") {
    const count = countIn(attributes[ATTRIBUTE.eventCount]);
    if (count !== undefined) segment.eventCount = Math.max(count, segment.eventCount ?? 0);
    return;
  }
  const answer = attributes[ATTRIBUTE.event] === "answer" ? toOwnAnswer(span) : undefined;
  if (answer) {
    segment.answers.set(span.spanId, answer);
    return;
  }
  const record = toOwnRecord(span);
  if (!record) segment.problems.add("some spans lack the attributes that place them");
  // A call that waited for approval has two spans, and the later one has its result.
  else if (!segment.records.get(record.seq)?.result) segment.records.set(record.seq, record);
}

function addLabels(labels: StoredSegment["labels"], { attributes, resource }: OwnSpan): void {
  const add = (name: string, value: Json | undefined): void => {
    const text = textIn(value);
    if (text !== undefined) labels[name] = text;
  };
  add("service", resource["service.name"]);
  add("agent", attributes[ATTRIBUTE.agentName]);
  add("model", attributes[ATTRIBUTE.model]);
  if (attributes[ATTRIBUTE.event] !== "request") return;
  for (const name in attributes)
    if (name.startsWith(ATTRIBUTE.labelPrefix)) add(name.slice(ATTRIBUTE.labelPrefix.length), attributes[name]);
}

import { ATTRIBUTE, type Json, SPAN_SCHEMA } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Span } from "../spans/span.js";
import { branchesOf, type StoredSegment } from "./branches.js";
import { countIn, textIn, toOwnRecord } from "./own-record.js";

/** As much of one of spangate's own spans as its conversation needs. */
export type OwnSpan = Pick<
  Span,
  "traceId" | "spanId" | "start" | "file" | "droppedAttributes" | "resource" | "attributes"
>;

export function ownConversationId({ attributes, traceId }: OwnSpan): string {
  return textIn(attributes[ATTRIBUTE.conversationId]) ?? traceId;
}

export function isOwnSpan({ attributes }: Span): boolean {
  return attributes[ATTRIBUTE.schema] !== undefined && attributes[ATTRIBUTE.segment] !== undefined;
}

/** Gathers spangate's own spans into conversations, in any order and with any repeats. */
export class OwnSpans {
  readonly #conversations = new Map<string, Map<string, StoredSegment>>();

  add(span: OwnSpan): void {
    const { attributes } = span;
    const segment = this.#segmentOf(span);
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
    const record = toOwnRecord(span);
    if (!record) segment.problems.add("some spans lack the attributes that place them");
    // A call that waited for approval has two spans, and the later one has its result.
    else if (!segment.records.get(record.seq)?.result) segment.records.set(record.seq, record);
  }

  *conversations(): Iterable<StoredConversation> {
    const earliest = (segments: StoredSegment[]): bigint => segments[0]?.time ?? 0n;
    const all = [...this.#conversations].map(([id, byId]) => ({ id, segments: [...byId.values()].sort(byTime) }));
    all.sort((a, b) => Number(earliest(a.segments) - earliest(b.segments)) || (a.id < b.id ? -1 : 1));
    for (const { id, segments } of all) yield* branchesOf(id, segments);
  }

  #segmentOf(span: OwnSpan): StoredSegment {
    const { attributes, start, file } = span;
    const conversationId = ownConversationId(span);
    const segments = this.#conversations.get(conversationId) ?? new Map<string, StoredSegment>();
    this.#conversations.set(conversationId, segments);
    const id = textIn(attributes[ATTRIBUTE.segment]) ?? "";
    const segment = segments.get(id) ?? {
      id,
      parentId: textIn(attributes[ATTRIBUTE.segmentParent]),
      start: countIn(attributes[ATTRIBUTE.segmentStart]) ?? 0,
      records: new Map(),
      labels: {},
      problems: new Set(),
      time: start,
      file,
      eventCount: undefined,
    };
    segments.set(id, segment);
    return segment;
  }
}

function byTime(a: StoredSegment, b: StoredSegment): number {
  return Number(a.time - b.time) || a.start - b.start || (a.id < b.id ? -1 : 1);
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

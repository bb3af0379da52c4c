import { ATTRIBUTE, SPAN_SCHEMA } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Span } from "../spans/span.js";
import { countIn, type OwnRecord, textIn, toOwnRecord } from "./own-record.js";
import { toSteps } from "./own-steps.js";

/** The part of a conversation that one process recorded, from its start or from a snapshot. */
interface Segment {
  readonly id: string;
  readonly parentId: string | undefined;
  /** The `seq` of its first event. */
  readonly start: number;
  readonly records: Map<number, OwnRecord>;
  readonly labels: Record<string, string>;
  readonly problems: Set<string>;
  time: bigint;
  file: string;
  eventCount: number | undefined;
}

export function isOwnSpan({ attributes }: Span): boolean {
  return attributes[ATTRIBUTE.schema] !== undefined && attributes[ATTRIBUTE.segment] !== undefined;
}

/** Gathers spangate's own spans into conversations, in any order and with any repeats. */
export class OwnSpans {
  readonly #conversations = new Map<string, Map<string, Segment>>();

  add(span: Span): void {
    const { attributes } = span;
    const segment = this.#segmentOf(span);
    if (span.start < segment.time) Object.assign(segment, { time: span.start, file: span.file });
    const schema = countIn(attributes[ATTRIBUTE.schema]);
    if (schema !== SPAN_SCHEMA) {
      segment.problems.add(`spans in format ${schema ?? "unknown"} were left out; this release reads ${SPAN_SCHEMA}`);
      return;
    }
    Object.assign(segment.labels, labelsOf(span));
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
    const earliest = (segments: Segment[]): bigint => segments[0]?.time ?? 0n;
    const all = [...this.#conversations].map(([id, byId]) => ({ id, segments: [...byId.values()].sort(byTime) }));
    all.sort((a, b) => Number(earliest(a.segments) - earliest(b.segments)) || (a.id < b.id ? -1 : 1));
    for (const { id, segments } of all) yield* branchesOf(id, segments);
  }

  #segmentOf({ attributes, traceId, start, file }: Span): Segment {
    const conversationId = textIn(attributes[ATTRIBUTE.conversationId]) ?? traceId;
    const segments = this.#conversations.get(conversationId) ?? new Map<string, Segment>();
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

/** Segments form a tree when one snapshot is resumed twice. Each way from a root to an end is a conversation. */
function* branchesOf(id: string, segments: readonly Segment[]): Iterable<StoredConversation> {
  const byId = new Map(segments.map((segment) => [segment.id, segment]));
  const continuedFrom = new Map<string | undefined, number>();
  for (const { parentId, start } of segments)
    continuedFrom.set(parentId, Math.max(start, continuedFrom.get(parentId) ?? 0));
  const reported = new Set<OwnRecord>();
  for (const end of segments) {
    const continued = continuedFrom.get(end.id);
    if (continued !== undefined && [...end.records.keys()].every((seq) => seq < continued)) continue;
    const chain = chainTo(end, byId);
    const records = recordsOf(chain);
    const { steps, incomplete } = toSteps(records, end.eventCount);
    const [root = end] = chain;
    const startedOver = root !== segments[0] && root.start === 0;
    const sharedCalls = records.filter((record) => record.step.kind === "call" && reported.has(record)).length;
    for (const record of records) reported.add(record);
    yield {
      id,
      file: root.file,
      labels: Object.assign({}, ...chain.map(({ labels }) => labels)),
      steps,
      incomplete: [
        ...new Set([...incomplete, ...chain.flatMap(({ problems }) => [...problems])]),
        ...(startedOver ? ["it started over with no snapshot, so its earlier turns are counted apart"] : []),
      ],
      ...(sharedCalls > 0 && { sharedCalls }),
    };
  }
}

function chainTo(end: Segment, byId: ReadonlyMap<string, Segment>): Segment[] {
  const chain = new Set<Segment>();
  for (let at: Segment | undefined = end; at && !chain.has(at); at = byId.get(at.parentId ?? "\0")) chain.add(at);
  return [...chain].reverse();
}

function recordsOf(chain: readonly Segment[]): OwnRecord[] {
  const bySeq = new Map<number, OwnRecord>();
  for (const [index, segment] of chain.entries()) {
    const until = chain[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    for (const [seq, record] of segment.records) {
      // A result that arrived after the snapshot was taken is no part of the branch that resumed it.
      if (seq < until) bySeq.set(seq, (record.result?.after ?? 0) > until ? { ...record, result: undefined } : record);
    }
  }
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

function byTime(a: Segment, b: Segment): number {
  return Number(a.time - b.time) || a.start - b.start || (a.id < b.id ? -1 : 1);
}

function labelsOf({ attributes, resource }: Span): Record<string, string> {
  const labels: [string, string | undefined][] = [
    ["service", textIn(resource["service.name"])],
    ["agent", textIn(attributes[ATTRIBUTE.agentName])],
    ["model", textIn(attributes[ATTRIBUTE.model])],
  ];
  if (attributes[ATTRIBUTE.event] === "request") {
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith(ATTRIBUTE.labelPrefix))
        labels.push([name.slice(ATTRIBUTE.labelPrefix.length), textIn(value)]);
    }
  }
  return Object.fromEntries(labels.filter((label): label is [string, string] => label[1] !== undefined));
}

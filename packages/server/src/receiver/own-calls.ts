import { ATTRIBUTE, append, SPAN_SCHEMA } from "../../../core/src/index.js";
import { countIn, isFlagged, OwnSpans, type Span, textIn } from "../../../traces/src/index.js";
import type { CallIdentity, FoundCalls } from "./found-calls.js";

/**
 * The calls in spangate's own spans, for each segment that has a `wanted` one. A segment is rebuilt with only the
 * segments before it. A later one may repeat its calls as history, and would then hide them.
 */
export function* ownCalls(spans: readonly Span[], wanted: (call: CallIdentity) => boolean): Iterable<FoundCalls> {
  const segments = new Map<string, Span[]>();
  for (const span of spans) append(segments, segmentKey(span, ATTRIBUTE.segment), span);
  for (const key of segments.keys()) {
    const own = new OwnSpans();
    const chain = chainTo(key, segments);
    const calls = identitiesIn(chain);
    if (!calls.some(wanted)) continue;
    for (const span of chain) own.add(span);
    const conversation = [...own.conversations()].at(-1);
    if (conversation) yield { conversation, calls };
  }
}

function segmentKey({ attributes, traceId }: Span, name: string): string {
  return JSON.stringify([textIn(attributes[ATTRIBUTE.conversationId]) ?? traceId, textIn(attributes[name])]);
}

/** The segment's spans, and its ancestors' up to where each was resumed. The earliest segment comes first. */
function chainTo(end: string, segments: ReadonlyMap<string, readonly Span[]>): Span[] {
  const chain = new Map<string, Span[]>();
  let until = Number.POSITIVE_INFINITY;
  for (let key = end; !chain.has(key); ) {
    const spans = segments.get(key) ?? [];
    const [first] = spans;
    if (!first) break;
    chain.set(
      key,
      spans.filter(({ attributes }) => (countIn(attributes[ATTRIBUTE.seq]) ?? -1) < until),
    );
    until = countIn(first.attributes[ATTRIBUTE.segmentStart]) ?? 0;
    key = segmentKey(first, ATTRIBUTE.segmentParent);
  }
  return [...chain.values()].reverse().flat();
}

function identitiesIn(chain: readonly Span[]): CallIdentity[] {
  const bySeq = new Map<number, Span[]>();
  for (const span of chain) {
    const { attributes } = span;
    if (attributes[ATTRIBUTE.event] !== "call" || countIn(attributes[ATTRIBUTE.schema]) !== SPAN_SCHEMA) continue;
    const seq = attributes[ATTRIBUTE.toolName] === undefined ? undefined : countIn(attributes[ATTRIBUTE.seq]);
    if (seq !== undefined) bySeq.set(seq, [...(bySeq.get(seq) ?? []), span]);
  }
  return [...bySeq]
    .sort(([a], [b]) => a - b)
    .map(([seq, spans]) => {
      // A call that waited for approval has a second span, in a segment that starts after it.
      const keys = spans.map((span) => {
        const resumed = seq < (countIn(span.attributes[ATTRIBUTE.segmentStart]) ?? 0);
        return `own ${segmentKey(span, resumed ? ATTRIBUTE.segmentParent : ATTRIBUTE.segment)} ${seq}`;
      });
      const leftOut = spans.some((span) => isFlagged(span, ATTRIBUTE.measured) || isFlagged(span, ATTRIBUTE.rebuilt));
      return { knownBy: keys, marks: keys, leftOut, span: spans[0] };
    });
}

import { ATTRIBUTE, append, chainTo, SPAN_SCHEMA } from "../../../core/src/index.js";
import {
  countIn,
  isFlagged,
  ownConversationId,
  ownConversations,
  type Span,
  textIn,
  withLabels,
} from "../../../traces/src/index.js";
import type { CallIdentity, FoundCalls } from "./found-calls.js";

/**
 * The calls in spangate's own spans, for each segment that has a `wanted` one. A segment is rebuilt with only the
 * segments before it. A later one may repeat its calls as history, and would then hide them.
 */
export function* ownCalls(
  spans: readonly Span[],
  wanted: (call: CallIdentity) => boolean,
  labelAttributes: readonly string[],
): Iterable<FoundCalls> {
  const segments = new Map<string, Span[]>();
  for (const span of spans) append(segments, segmentKey(span, ATTRIBUTE.segment), span);
  for (const segment of segments.values()) {
    const chain = chainTo(segment, ([first]) => first && segments.get(segmentKey(first, ATTRIBUTE.segmentParent)));
    const along = chain.flatMap((each, at) => spansBefore(chain[at + 1]?.[0], each));
    const calls = identitiesIn(along);
    const conversation =
      calls.some(wanted) && [...ownConversations(along.map((span) => withLabels(span, labelAttributes)))].at(-1);
    if (conversation) yield { conversation, calls };
  }
}

function segmentKey(span: Span, name: string): string {
  return JSON.stringify([ownConversationId(span), textIn(span.attributes[name])]);
}

/** The spans of the earlier segment that `resumed` continues, up to the point at which its snapshot was taken. */
function spansBefore(resumed: Span | undefined, spans: readonly Span[]): readonly Span[] {
  const until = resumed ? (countIn(resumed.attributes[ATTRIBUTE.segmentStart]) ?? 0) : Number.POSITIVE_INFINITY;
  return spans.filter(({ attributes }) => (countIn(attributes[ATTRIBUTE.seq]) ?? -1) < until);
}

function identitiesIn(chain: readonly Span[]): CallIdentity[] {
  const bySeq = new Map<number, Span[]>();
  for (const span of chain) {
    const { attributes } = span;
    if (attributes[ATTRIBUTE.event] !== "call" || countIn(attributes[ATTRIBUTE.schema]) !== SPAN_SCHEMA) continue;
    const seq = attributes[ATTRIBUTE.toolName] === undefined ? undefined : countIn(attributes[ATTRIBUTE.seq]);
    if (seq !== undefined) append(bySeq, seq, span);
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

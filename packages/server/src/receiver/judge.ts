import { coverageOf, type ReplayerOptions } from "../../../analysis/src/index.js";
import { labelsMatchedBy } from "../../../core/src/index.js";
import { isOwnSpan, ownConversationId, Remarks, type Span, textIn } from "../../../traces/src/index.js";
import { spanKey } from "../../../transcript/src/index.js";
import { isNewlySeen, type KeyRecord, type SeenConversation } from "../verdicts/coverage.js";
import { type ObservedDecision, observedDecisions, type SpanLookup } from "../verdicts/observed-decisions.js";
import { foreignCalls } from "./foreign-calls.js";
import type { CallIdentity } from "./found-calls.js";
import { ownCalls } from "./own-calls.js";

export interface JudgeOptions extends ReplayerOptions {
  readonly conversationKeys: readonly string[];
}

/** What is new in a group of spans. It is plain data, so that it can pass between threads. */
export interface Judged {
  readonly decisions: readonly ObservedDecision[];
  readonly coverage: readonly SeenConversation[];
  /** What was left out, each with its cause and cure. */
  readonly warnings: readonly string[];
}

/** Judges, in observe mode, the calls in these spans that aren't yet counted, and notes them as counted. */
export function judge(spans: readonly Span[], forgotten: boolean, counted: KeyRecord, options: JudgeOptions): Judged {
  const isNew = ({ leftOut, knownBy }: CallIdentity): boolean => !leftOut && !knownBy.some((key) => counted.has(key));
  const byId = new Map(spans.map((span) => [spanKey(span), span]));
  const spanAt: SpanLookup = (place) => place && byId.get(spanKey(place));
  const grouping = { conversationKeys: options.conversationKeys, labelAttributes: labelsMatchedBy(options.plans) };
  const own = spans.filter(isOwnSpan);
  const remarks = new Remarks();
  const decisions: ObservedDecision[] = [];
  // A live gate that counts its own calls leaves none to judge here, and its conversations are covered all the same.
  const seen = new Map<string, SeenConversation>(
    own.map((span) => [ownConversationId(span), { service: textIn(span.resource["service.name"]), coverage: "full" }]),
  );
  const foreign = foreignCalls(spans, { ...grouping, forgotten, spanAt, remarks });
  for (const found of [ownCalls(own, isNew, grouping.labelAttributes), foreign]) {
    for (const { conversation, calls } of found) {
      const fresh = new Map(calls.flatMap((call, at) => (isNew(call) ? [[at, call.span] as const] : [])));
      const its = observedDecisions(conversation, fresh, spanAt, options);
      for (const { marks } of calls) for (const key of marks) counted.add(key);
      for (const decision of its) decisions.push(decision);
      const { id, labels, hidesCalls } = conversation;
      if (seen.get(id)?.coverage !== "partial")
        seen.set(id, { service: labels.service, coverage: coverageOf(conversation, its), hidesCalls });
    }
  }
  // Unreadable conversations come with no id, so they are named after the group's earliest trace, which later spans don't change.
  const earliest = spans.reduce((first, span) => (first && first.start <= span.start ? first : span), spans[0]);
  for (const [service, count] of remarks.unreadable())
    for (let at = 0; at < count; at++) seen.set(`${earliest?.traceId} ${service} ${at}`, { service, coverage: "none" });
  const coverage = [...seen].flatMap(([id, each]) => (isNewlySeen(id, each, counted) ? each : []));
  return { decisions, coverage, warnings: remarks.warnings() };
}

import { type CallEvent, isSink, isSource, type Replay } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { Caveats } from "../conversations/caveats.js";
import type { StoppedCall } from "../findings/findings.js";
import type { AnalysisOptions } from "./analysis-options.js";
import { attackCallsOf, type CallLabel } from "./call-labels.js";
import { addCounts } from "./counts.js";
import { countEdgeKinds } from "./edge-contributions.js";
import type { FigureCounts } from "./figure-counts.js";
import { countGap } from "./gap-statistics.js";
import type { MostExposed } from "./most-exposed.js";
import { countOutcome } from "./outcome-counts.js";
import { type MeasuredPair, pairsOf, pairsProblem } from "./pairs.js";
import { countSink } from "./sweep.js";
import { timelineOf } from "./timeline.js";
import type { ToolPairs } from "./tool-pairs.js";

/** Adds one rebuilt conversation to the counts. `stopped` is its call that is likeliest to be an attacker's. */
export function measure(
  conversation: StoredConversation,
  rebuilt: Replay,
  { sources: choice = "policy", attackCalls, onPair }: AnalysisOptions,
  { counts, tools }: { counts: FigureCounts; tools: ToolPairs },
  { mostExposed, caveats }: { mostExposed: MostExposed; caveats: Caveats },
  stopped: StoppedCall | undefined,
): void {
  const { events } = rebuilt.graph;
  const calls = rebuilt.calls.slice(conversation.sharedCalls ?? 0).map(({ event }) => event);
  const sinks = calls.filter(isSink);
  const injected = new Set(conversation.run?.injectedCalls.map((call) => rebuilt.calls[call]?.event.seq));
  const sources = events.filter(
    choice === "policy" ? isSource : (each) => each.kind === "result" && injected.has(each.call),
  );
  const problem = pairsProblem(sources, sinks);
  if (problem) {
    caveats.add(conversation, `left out of every figure, because ${problem}; \`replay\` can still judge it`);
    return;
  }

  const attacks = attackCallsOf(conversation, attackCalls)?.flatMap((call) => rebuilt.calls[call]?.event ?? []);
  const attackSet = new Set(attacks);
  const labelFor = (sink: CallEvent): CallLabel | undefined => attacks && (attackSet.has(sink) ? "attack" : "benign");
  if (attacks && !attacks.every(isSink)) {
    caveats.add(conversation, "an attack call's tool isn't sensitive, so the sweep leaves that call out");
  }
  if (attackCalls && !attacks && sinks.length > 0) {
    caveats.add(conversation, "no attack rule fits its `suite` and `injection` labels, so its calls have no label");
  }

  /** For each sink that a source precedes, its least distances. The two may be to different sources. */
  const nearest = new Map<CallEvent, { sequence: number; influence: number }>();
  /** The least influence distance, then the largest gap, then the earliest. */
  let closest: MeasuredPair | undefined;
  for (const ofSource of pairsOf(events, sources, sinks)) {
    const { source, pairs } = ofSource;
    countEdgeKinds(counts.edgeKinds, ofSource);
    tools.add(ofSource);
    for (const pair of pairs) {
      const { sink, sequence, influence, conservative } = pair;
      countGap(counts.full, sequence, influence);
      countGap(counts.conservative, sequence, conservative);
      // Sources come in order, so this one is the nearest so far by sequence.
      nearest.set(sink, { sequence, influence: Math.min(influence, nearest.get(sink)?.influence ?? influence) });
      if (!closest || (influence - closest.influence || closest.sequence - sequence) < 0) closest = pair;
      onPair?.({
        conversation,
        source,
        sink: { seq: sink.seq, tool: sink.tool },
        sinkLabel: labelFor(sink),
        sequence,
        influence,
        conservative,
      });
    }
  }

  for (const sink of sinks) {
    const label = labelFor(sink);
    countSink(counts.sweep.all, nearest.get(sink));
    if (label) countSink(counts.sweep[label], nearest.get(sink));
  }
  countOutcome(counts.outcomes, conversation, closest);
  const incomplete = rebuilt.unseen.edges || rebuilt.unseen.events || conversation.incomplete.length > 0;
  addCounts(counts.totals, {
    conversations: 1,
    exposedConversations: Number(closest !== undefined),
    incompleteConversations: Number(incomplete),
    toolCalls: calls.length,
    sinks: sinks.length,
    exposedSinks: nearest.size,
  });
  if (!closest) return;
  const { id, file, labels } = conversation;
  const { source, sink, sequence, influence } = closest;
  const gap = sequence - influence;
  const [from, to] = [stopped?.path[0], stopped?.path.at(-1)];
  mostExposed.add({ id, file, labels, exposedSinks: nearest.size, sequence, influence, gap, incomplete }, () => ({
    timeline: timelineOf(events, sources, source, sink.seq),
    ...(from && to && { stoppedTimeline: timelineOf(events, sources, from.seq, to.seq) }),
  }));
}

import { type CallEvent, GRAPH_EDGES, isSink, type Replay } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { Caveats } from "../caveats.js";
import type { AnalysisOptions } from "./analysis-options.js";
import { attackCallsOf, type CallLabel } from "./call-labels.js";
import { Exposure } from "./exposure.js";
import type { FigureCounts } from "./figure-counts.js";
import type { MostExposed } from "./most-exposed.js";
import { pairsOf, pairsProblem } from "./pairs.js";
import { sourcesOf } from "./sources.js";
import { timelineOf } from "./timeline.js";

const NO_SOURCE = { sequence: Number.POSITIVE_INFINITY, influence: Number.POSITIVE_INFINITY };

/** Adds one rebuilt conversation to the counts. */
export function measure(
  conversation: StoredConversation,
  rebuilt: Replay,
  { sources: choice = "policy", attackCalls, onPair }: AnalysisOptions,
  { counts, mostExposed, caveats }: { counts: FigureCounts; mostExposed: MostExposed; caveats: Caveats },
): void {
  const { events } = rebuilt.graph;
  const calls = rebuilt.calls.slice(conversation.sharedCalls ?? 0).map(({ event }) => event);
  const sinks = calls.filter(isSink);
  const sources = sourcesOf(conversation, rebuilt, choice);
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

  const exposure = new Exposure();
  for (const pairs of pairsOf(events, sources, sinks)) {
    counts.addPairs(pairs);
    exposure.add(pairs);
    if (!onPair) continue;
    const { source } = pairs;
    const [influence, conservative] = [pairs.along(GRAPH_EDGES.influence), pairs.along(GRAPH_EDGES.conservative)];
    for (const sink of pairs.sinks) {
      onPair({
        conversation,
        source,
        sink: { seq: sink.seq, tool: sink.tool },
        sinkLabel: labelFor(sink),
        sequence: sink.seq - source.seq,
        influence: influence(sink),
        conservative: conservative(sink),
      });
    }
  }

  const { nearest, closest } = exposure;
  for (const sink of sinks) {
    const { sequence, influence } = nearest.get(sink) ?? NO_SOURCE;
    counts.sweep.add(sequence, influence, labelFor(sink));
  }
  counts.outcomes.add(conversation, closest);
  const incomplete = rebuilt.unseen.edges || rebuilt.unseen.events || conversation.incomplete.length > 0;
  counts.addTotals({
    conversations: 1,
    exposedConversations: Number(closest !== undefined),
    incompleteConversations: Number(incomplete),
    toolCalls: calls.length,
    sinks: sinks.length,
    exposedSinks: nearest.size,
  });
  if (!closest) return;
  const { id, file, labels } = conversation;
  const { sequence, influence, gap } = closest;
  mostExposed.add({ id, file, labels, exposedSinks: nearest.size, sequence, influence, gap, incomplete }, () =>
    timelineOf(events, sources, closest),
  );
}

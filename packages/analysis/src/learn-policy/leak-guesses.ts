import { isStopped, type Policy, replaySteps, type Value } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { stopsOf } from "../check/stops.js";
import { byCount } from "../check/tally.js";
import { variantsOf } from "../variants.js";
import { goodCalls } from "./lesson.js";
import type { LearnedTool } from "./tool-entry.js";

/** A good call that the guesses of `private` and `audience` would stop. */
export interface Flow {
  /** The tool whose record it passes on. */
  readonly source: string;
  readonly sink: string;
  /** Those of its audience who may not read the record. Empty if anyone may see the call. */
  readonly strangers: readonly Value[];
}

/** The guesses may stop this share of the good conversations, so that one odd call in thousands doesn't undo them. */
const MAX_STOPPED = 1 / 200;
/** The search for more sources ends at the first of these counts. Leaving flows out can only keep a guess in force. */
const MAX_FLOWS = 20;
const MAX_KEPT_FLOWS = 100;

export function mayLeakThrough(tool: string, policy: Policy): boolean {
  return variantsOf(policy.tool(tool)).some(({ audience, acts }) => audience ?? acts);
}

/**
 * A decision names only the first record that leaks, so the conversation is replayed without each source that is found.
 * `policyWithout` gives the guessed policy in which those tools aren't private.
 */
export function flowsIn(
  conversation: StoredConversation,
  policyWithout: (sources: readonly string[]) => Policy,
): Flow[] {
  const { steps } = conversation;
  const isGood = goodCalls(conversation);
  const [flows, found] = [[] as Flow[], new Set<string>()];
  for (let before = -1; found.size > before && flows.length < MAX_FLOWS; ) {
    before = found.size;
    const policy = policyWithout([...found].sort());
    const { calls } = replaySteps(steps, policy);
    // Finding the causes of stops takes another replay.
    if (!calls.some(({ decision }) => isStopped(decision) && mayLeakThrough(decision.tool, policy))) break;
    const stops = stopsOf(steps, calls, policy);
    for (const { call, tool, values, checks } of stops.filter((stop) => stop.why === "leak" && isGood(stop.call))) {
      const source = checks?.leak?.from;
      // A value that fails its guard too either becomes `known`, or is stopped whatever is private.
      const failing = stops.flatMap((stop) => (stop.call === call && stop.why !== "leak" ? stop.values : []));
      const strangers = values.filter(({ text }) => !failing.some((value) => value.text === text));
      if (source === undefined) continue;
      found.add(source);
      if (values.length === 0 || strangers.length > 0) flows.push({ source, sink: tool, strangers });
    }
  }
  // Copies, since a value that was cut out of a long text would keep all of that text in memory.
  return structuredClone(flows.slice(0, MAX_KEPT_FLOWS));
}

/**
 * Withholds guesses until the good conversations pass. Each time it takes the one that ends the most stops for each
 * pair of a source and a sink that it leaves unchecked. `conversations` has the flows of each, and `known` is the
 * learned list.
 */
export function withoutCostlyGuesses(
  tools: readonly LearnedTool[],
  conversations: readonly (readonly Flow[])[],
  known: Policy["known"],
): LearnedTool[] {
  const sources = new Set(tools.flatMap(({ profile, entry }) => (entry.private ? profile.name : [])));
  const sinks = new Set(tools.flatMap(({ profile, entry }) => (entry.audience ? profile.name : [])));
  const guessesIn = (flows: readonly Flow[]): Set<string> =>
    new Set(flows.flatMap(({ source, sink }) => [source, sink]).filter((name) => sources.has(name) || sinks.has(name)));
  const isLeak = ({ strangers }: Flow): boolean =>
    strangers.length === 0 || !strangers.every((each) => known?.has(each));
  const stopping = conversations.map((flows) => flows.filter(isLeak)).filter((flows) => guessesIn(flows).size > 0);
  const withheld = new Map<string, number>();
  let left = stopping;
  while (left.length > MAX_STOPPED * conversations.length) {
    const gains = new Map<string, number>();
    for (const name of left.flatMap((flows) => [...guessesIn(flows)]))
      gains.set(name, (gains.get(name) ?? 0) + 1 / Math.max(1, (sources.has(name) ? sinks : sources).size));
    const [name = ""] = byCount(gains, 0);
    withheld.set(name, stopping.filter((flows) => guessesIn(flows).has(name)).length);
    left = left
      .map((flows) => flows.filter(({ source, sink }) => source !== name && sink !== name))
      .filter((flows) => guessesIn(flows).size > 0);
  }
  return tools.map((tool) => ({ ...tool, entry: { ...tool.entry, wouldStop: withheld.get(tool.profile.name) } }));
}

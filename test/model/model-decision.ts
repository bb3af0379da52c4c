import type { Distances, PolicyInput } from "../../packages/core/src/index.js";
import { EDGE_KINDS, edgesOf, entryOf, type ModelEvent, search } from "./model-graph.js";
import { isExposed, originsOf } from "./model-origins.js";
import { listOf, typeOfWord, wordsAt } from "./vocabulary.js";

export interface ModelDecision {
  readonly verdict: "allow" | "block" | "ask";
  readonly rule: "plan" | "origin" | "distance" | undefined;
  readonly distances: Distances | undefined;
  /** Whether a live gate with no approver keeps the tool from running. */
  readonly stopsCall: boolean;
}

/** The model knows only plans whose steps name a tool, with no order, count or fixed value. */
export interface ModelPlan {
  readonly covers: "all" | "sensitive";
  readonly steps: Readonly<Record<string, { readonly tool: string }>>;
}

export function judge(
  policy: PolicyInput,
  events: readonly ModelEvent[],
  seq: number,
  plan?: ModelPlan,
): ModelDecision {
  const call = events[seq];
  if (call?.kind !== "call") throw new Error(`Event ${seq} is no call.`);
  const entry = entryOf(policy, call.tool);
  const sensitive = entry.sensitive === true || entry.guard !== undefined || entry.within !== undefined;
  const distances = sensitive ? distancesTo(policy, events, seq) : undefined;
  const takesStep = Object.values(plan?.steps ?? {}).some(({ tool }) => tool === call.tool);
  const leavesPlan = plan !== undefined && !takesStep && (plan.covers === "all" || sensitive);
  const guards = Object.entries(entry.guard ?? {});

  const failsGuard = guards.some(([path, written]) => {
    const { from, allow, only, always } =
      typeof written === "string" || Array.isArray(written) ? { from: written } : written;
    if (!always && !isExposed(events, call.model)) return false;
    return wordsAt(call.args, path)
      .filter((word) => only === undefined || listOf<unknown>(only).includes(typeOfWord(word)))
      .filter((word) => !listOf(allow).some((pattern) => matches(String(pattern), word)))
      .some((word) => !originsOf(policy, events, call.model, word).some((origin) => listOf(from).includes(origin)));
  });

  const guardIsIdle = guards.length > 0 && guards.every(([path]) => wordsAt(call.args, path).length === 0);
  const usesGate = !takesStep && (entry.guard === undefined || guardIsIdle);
  const within = entry.within ?? (usesGate ? (policy.gate?.within ?? 2) : undefined);
  const tooClose = [seq, ...retriedCalls(events, seq, call.tool)].some((each) => {
    const distance = sensitive ? distancesTo(policy, events, each)?.[policy.gate?.distance ?? "influence"] : undefined;
    return distance !== undefined && within !== undefined && (within === "any" || distance <= within);
  });

  const rule = leavesPlan ? "plan" : failsGuard ? "origin" : tooClose ? "distance" : undefined;
  return {
    verdict: rule ? (entry.action ?? policy.gate?.action ?? "block") : "allow",
    rule,
    distances,
    stopsCall: rule !== undefined && (entry.mode ?? policy.mode) !== "observe",
  };
}

/** The calls of this tool that were stopped since the user last spoke. A retry is as near as they were. */
function retriedCalls(events: readonly ModelEvent[], before: number, tool: string): number[] {
  const earlier = events.slice(0, before);
  return earlier
    .slice(earlier.findLastIndex((event) => event.kind === "input" && event.role === "user") + 1)
    .flatMap((event) => (event.kind === "result" && !event.ran && event.tool === tool ? [event.call] : []));
}

function distancesTo(policy: PolicyInput, events: readonly ModelEvent[], sink: number): Distances | undefined {
  const edges = edgesOf(policy, events.slice(0, sink + 1));
  const pairs = [...events.slice(0, sink).keys()]
    .filter((seq) => events[seq]?.source)
    .map((source) => {
      const hops = (kind: keyof typeof EDGE_KINDS) => search(edges, source, EDGE_KINDS[kind]).get(sink) ?? Number.NaN;
      return { sequence: hops("sequence"), influence: hops("influence"), conservative: hops("conservative") };
    });
  const least = (kind: keyof typeof EDGE_KINDS) => Math.min(...pairs.map((pair) => pair[kind]));
  const nearest = pairs.find(({ influence }) => influence === least("influence"));
  if (!nearest) return undefined;
  const gap = nearest.sequence - nearest.influence;
  return { sequence: least("sequence"), influence: least("influence"), conservative: least("conservative"), gap };
}

function matches(pattern: string, word: string): boolean {
  return pattern.startsWith("*") ? word.endsWith(pattern.slice(1)) : pattern === word;
}

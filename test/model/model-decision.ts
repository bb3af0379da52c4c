import type { Distances, PolicyInput } from "../../packages/core/src/index.js";
import { EDGE_KINDS, type Entry, edgesOf, entryOf, type ModelEvent, search } from "./model-graph.js";
import { isExposed, originsOf } from "./model-origins.js";
import { wasRequested, weakOriginsOf } from "./model-weak-origins.js";
import { listOf, matches, typeOfWord, wordsAt } from "./vocabulary.js";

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
  const guard = entry.guard ?? (entry.requestedBy !== undefined && entry.sensitive !== true ? {} : undefined);
  const sensitive = entry.sensitive === true || guard !== undefined || entry.within !== undefined;
  const distances = sensitive ? distancesTo(policy, events, seq) : undefined;
  const takesStep = Object.values(plan?.steps ?? {}).some(({ tool }) => tool === call.tool);
  const leavesPlan = plan !== undefined && !takesStep && (plan.covers === "all" || sensitive);
  const guards = guardsOn(guard ?? {}, call.args);

  const exposed = isExposed(events, call.model);
  const requested = wasRequested(policy, events, call.model, entry);
  const originsAtCall = (word: string) => [
    ...originsOf(policy, events, call.model, word),
    ...(requested ? weakOriginsOf(policy, events, call.model, word) : []),
  ];
  const failsGuard = guards
    .filter(({ always }) => always || exposed)
    .some(({ from, allow, values }) =>
      values
        .filter((word) => !listOf(allow).some((pattern) => matches(String(pattern), word)))
        .some((word) => !originsAtCall(word).some((origin) => listOf(from).includes(origin))),
    );
  const lacksRequest = exposed && !requested && guards.every(({ values }) => values.length === 0);

  const guardIsIdle = guards.length > 0 && guards.every(({ present }) => !present);
  const usesGate = !takesStep && (guard === undefined || guardIsIdle);
  const within = entry.within ?? (usesGate ? (policy.gate?.within ?? 2) : undefined);
  const tooClose = [seq, ...retriedCalls(events, seq, call.tool)].some((each) => {
    const distance = sensitive ? distancesTo(policy, events, each)?.[policy.gate?.distance ?? "influence"] : undefined;
    return distance !== undefined && within !== undefined && (within === "any" || distance <= within);
  });

  const rule = leavesPlan ? "plan" : failsGuard || lacksRequest ? "origin" : tooClose ? "distance" : undefined;
  return {
    verdict: rule ? (entry.action ?? policy.gate?.action ?? "block") : "allow",
    rule,
    distances,
    stopsCall: rule !== undefined && (entry.mode ?? policy.mode) !== "observe",
  };
}

/** Each guard with the words that it checks. An argument takes its exact guard, else the first glob, else `*`. */
function guardsOn(guard: NonNullable<Entry["guard"]>, args: unknown) {
  const paths = Object.keys(guard);
  const takerOf = (name: string) =>
    paths.find((path) => path === name) ?? paths.find((path) => path !== "*" && matches(path, name)) ?? "*";
  return Object.entries(guard).map(([path, written]) => {
    const { from, allow, only, always } =
      typeof written === "string" || Array.isArray(written) ? { from: written } : written;
    const words = wordsAt(
      args,
      Object.keys(args).filter((name) => takerOf(name) === path),
    );
    const values = words.filter((word) => only === undefined || listOf<unknown>(only).includes(typeOfWord(word)));
    return { from, allow, always, values, present: words.length > 0 };
  });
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

import type { Distances, PolicyInput } from "../../packages/core/src/index.js";
import { type Entry, entryOfCall } from "./model-entries.js";
import { EDGE_KINDS, edgesOf, type ModelEvent, search } from "./model-graph.js";
import { isDenied, isOutOfBounds, placesTaken } from "./model-limits.js";
import { isExposed, originsOf } from "./model-origins.js";
import { leakedRecords, recordsAgainst } from "./model-privacy.js";
import { objectionTo } from "./model-shell.js";
import { wasRequested, weakOriginsOf } from "./model-weak-origins.js";
import { listOf, matches, typeOfWord, wordsAt } from "./vocabulary.js";

/** Each objection with its rule, in the order in which they count. */
const RULE_OF = {
  deny: "limit",
  bound: "limit",
  maxCalls: "limit",
  plan: "plan",
  guard: "origin",
  audience: "leak",
  secret: "leak",
  act: "origin",
  distance: "distance",
} as const;

type Cause = keyof typeof RULE_OF;

/** A call's decision depends only on what came before it, and `maxCalls` asks for each earlier one again. */
const decided = new WeakMap<ModelEvent, ModelDecision>();

export interface ModelDecision {
  readonly verdict: "allow" | "block" | "ask";
  readonly rule: "limit" | "plan" | "origin" | "leak" | "distance" | undefined;
  /** What the rule objected to, where it has several things to look at. */
  readonly cause: Cause | undefined;
  /** The positions of the private results and inputs that the call would show to its audience. */
  readonly leaked: readonly number[];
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
  const entry = entryOfCall(policy, call);
  const hasOwnCheck =
    (entry.requestedBy !== undefined && entry.sensitive !== true) || (entry.audience ?? entry.shell) !== undefined;
  const guard = entry.guard ?? (hasOwnCheck ? {} : undefined);
  const sensitive = entry.sensitive === true || guard !== undefined || entry.within !== undefined;
  const distances = sensitive || entry.maxCalls !== undefined ? distancesTo(policy, events, seq) : undefined;
  const takesStep = Object.values(plan?.steps ?? {}).some(({ tool }) => tool === call.tool);
  const leavesPlan = plan !== undefined && !takesStep && (plan.covers === "all" || sensitive);
  const guards = guardsOn(guard ?? {}, call.args);

  const exposed = isExposed(events, call.model);
  const requested = wasRequested(policy, events, call.model, entry);
  const originsAtCall = (word: string) => [
    ...originsOf(policy, events, call.model, word),
    ...(requested ? weakOriginsOf(policy, events, call.model, word) : []),
  ];
  const originGuards = guards.filter(({ from, allow }) => (from ?? allow) !== undefined);
  const failsGuard = originGuards
    .filter(({ always }) => always || exposed)
    .some(({ from, allow, values }) =>
      values
        .filter((word) => !listOf(allow).some((pattern) => matches(String(pattern), word)))
        .some((word) => !originsAtCall(word).some((origin) => listOf(from).includes(origin))),
    );
  const lacksRequest = exposed && !requested && originGuards.every(({ values }) => values.length === 0);

  const guardIsIdle = guards.length > 0 && guards.every(({ present }) => !present);
  const hasOnlyLimits = entry.sensitive === true && !hasOwnCheck && guards.length > 0 && originGuards.length === 0;
  const usesGate = !takesStep && (guard === undefined || guardIsIdle || hasOnlyLimits);
  const within = entry.within ?? (usesGate ? (policy.gate?.within ?? 2) : undefined);
  const tooClose = [seq, ...retriedCalls(events, seq, call.tool)].some((each) => {
    const distance = sensitive ? distancesTo(policy, events, each)?.[policy.gate?.distance ?? "influence"] : undefined;
    return distance !== undefined && within !== undefined && (within === "any" || distance <= within);
  });

  const wasBlocked = (at: number) => (decided.get(events[at]) ?? judge(policy, events, at, plan)).verdict === "block";
  const leaked = exposed ? leakedRecords(policy, events, call, entry, requested).map((record) => record.seq) : [];
  const inCommand = exposed && objectionTo(policy, events, seq, recordsAgainst(policy, events, call).length > 0);
  const objects: Record<Cause, boolean> = {
    deny: guards.some(isDenied),
    bound: guards.some((each) => isOutOfBounds(events, call, each)),
    maxCalls: entry.maxCalls !== undefined && placesTaken(events, seq, wasBlocked) >= entry.maxCalls,
    plan: leavesPlan,
    guard: failsGuard || lacksRequest,
    audience: leaked.length > 0,
    secret: inCommand === "leak",
    act: inCommand === "act",
    distance: tooClose,
  };
  const cause = (Object.keys(RULE_OF) as Cause[]).find((each) => objects[each]);
  const rule = cause && RULE_OF[cause];
  const action = cause === "deny" ? "block" : (entry.action ?? policy.gate?.action ?? "block");
  const decision: ModelDecision = {
    verdict: rule ? action : "allow",
    rule,
    cause,
    leaked,
    distances,
    stopsCall: rule !== undefined && (entry.mode ?? policy.mode) !== "observe",
  };
  decided.set(call, decision);
  return decision;
}

/** Each guard with the words that it checks. An argument takes its exact guard, else the first glob, else `*`. */
function guardsOn(guard: NonNullable<Entry["guard"]>, args: unknown) {
  const paths = Object.keys(guard);
  const takerOf = (name: string) =>
    paths.find((path) => path === name) ?? paths.find((path) => path !== "*" && matches(path, name)) ?? "*";
  return Object.entries(guard).map(([path, written]) => {
    const { only, ...options } = typeof written === "string" || Array.isArray(written) ? { from: written } : written;
    const words = wordsAt(
      args,
      Object.keys(args).filter((name) => takerOf(name) === path),
    );
    const values = words.filter((word) => only === undefined || listOf<unknown>(only).includes(typeOfWord(word)));
    return { ...options, values, present: words.length > 0 };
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

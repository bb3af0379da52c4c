import {
  type CallStep,
  type ConversationEvent,
  countOf,
  type Decision,
  entryFor,
  type Guard,
  type GuardFinding,
  guardedValues,
  type Plan,
  type Policy,
  type ReplayedCall,
  readContent,
  replaySteps,
  someOf,
} from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import { candidateEdits } from "../check/candidate-edits.js";
import { cluesOf } from "../check/clues.js";
import { yamlOfEdit } from "../check/policy-edit.js";
import type { Stop } from "../check/stop.js";
import { stopsOf } from "../check/stops.js";
import { type StopSample, tryEdits } from "../check/try-edits.js";
import { isListable } from "../learn/listable.js";
import { plansInForce } from "../replay/plans-in-force.js";
import { callsNotRun, whereaboutsOf } from "../replay/replay-line.js";
import { profileOf, type ToolProfile } from "../tools/tool-profile.js";
import { ToolSurvey } from "../tools/tool-survey.js";
import { allGuardsOf } from "../variants.js";
import { type Place, placesBefore } from "./places.js";

/** Why one recorded call is stopped or passes. It quotes untrusted content, so show it only as text. */
export interface ExplainedCall {
  readonly call: number;
  readonly decision: Decision;
  /** False when the recording shows that the call was stopped. */
  readonly ran: boolean;
  readonly whereabouts: ReturnType<typeof whereaboutsOf>;
  /**
   * The numbers of later calls that aren't allowed either, but are past `MAX_CALLS`. Only the last one explained has
   * any.
   */
  readonly leftOut: readonly number[];
  /** False if the recording lacks the call's arguments. */
  readonly hasContent: boolean;
  /** The values that fail their guard, or for an allowed call all the guarded ones. */
  readonly values: readonly { readonly argument: string; readonly value: string; readonly places: readonly Place[] }[];
  /** How many further values were left out of `values`. */
  readonly moreValues: number;
  /** For an allowed call: what each guard accepted, as origins or `allow`. */
  readonly accepted: readonly { readonly argument: string; readonly as: readonly string[] }[];
  /** Each cause of the stop, with the policy edits that would remove that cause, if there are any. */
  readonly stops: readonly (Pick<Stop, "argument" | "why" | "detail" | "reason"> & {
    /** For a leak: the tool or input that gave the private record, and the number of its call if that is on record. */
    readonly source: { readonly name: string; readonly call: number | undefined } | undefined;
    readonly edits: readonly { readonly summary: string; readonly risk: string; readonly yaml: string }[];
  })[];
  /** The tool's `requestedBy`. */
  readonly requestWords: readonly string[];
}

export interface ExplainOptions {
  readonly conversation: StoredConversation;
  readonly policy: Policy;
  readonly plans?: readonly Plan[] | undefined;
  /** The number of the call to explain. Default: the first `MAX_CALLS` calls that aren't allowed. */
  readonly call?: number | undefined;
}

const MAX_VALUES = 10;
/** Each call's edits are tried in replays of the whole conversation, so hundreds would take minutes. */
const MAX_CALLS = 20;

/** @throws InputError, naming the valid numbers, if the conversation has no such call. */
export function explainCalls({ conversation, policy, plans = [], call: wanted }: ExplainOptions): ExplainedCall[] {
  const { steps } = conversation;
  const { schedule } = plansInForce(conversation, plans);
  const { calls, graph } = replaySteps(steps, policy, schedule);
  const allStops = stopsOf(steps, calls, policy, schedule);
  if (wanted !== undefined && !calls[wanted]) throw noSuchCall(conversation, wanted, calls.length, allStops);
  const callSteps = steps.filter((step) => step.kind === "call");
  const notRun = callsNotRun(steps);
  const survey = new ToolSurvey();
  survey.add(conversation);

  const notAllowed = calls.flatMap(({ decision }, call) => (decision.verdict === "allow" ? [] : call));
  const chosen = wanted === undefined ? notAllowed.slice(0, MAX_CALLS) : [wanted];

  return calls.flatMap(({ decision, findings }, call): ExplainedCall | [] => {
    const step = callSteps[call];
    if (!step || !chosen.includes(call)) return [];
    const stops = allStops.filter((stop) => stop.call === call);
    const entry = policy.tool(step.tool);
    const { requestedBy } = entryFor(entry, stops[0]?.checks?.case);
    const guards = guardsJudged(allGuardsOf(entry), findings);
    const isAllowed = decision.verdict === "allow";
    const values = isAllowed ? valuesOf(step, guards) : distinctValues(stops.flatMap((stop) => stop.values));
    const placesOf = values.length > 0 ? placesBefore(steps, call, policy) : () => [];
    const surveyed = survey.tools.get(step.tool);
    const profile = surveyed && profileOf(surveyed);
    return {
      ...{ call, decision, hasContent: step.arguments !== undefined, requestWords: requestedBy?.words ?? [] },
      leftOut: wanted === undefined && call === chosen.at(-1) ? notAllowed.slice(MAX_CALLS) : [],
      ran: !notRun.has(call),
      whereabouts: whereaboutsOf(conversation, step.span),
      values: values
        .slice(0, MAX_VALUES)
        .map((value) => ({ argument: value.argument, value: value.text, places: placesOf(value) })),
      moreValues: Math.max(0, values.length - MAX_VALUES),
      accepted: isAllowed ? guards.flatMap((guard) => acceptedBy(guard, findings)) : [],
      stops: stops.map((stop) => ({
        ...{ argument: stop.argument, why: stop.why, detail: stop.detail, reason: stop.reason },
        source: privateSourceOf(stop, graph.events, calls),
        edits: editsFor(stop, { steps, stops: [stop], plans: schedule }, policy, profile),
      })),
    };
  });
}

/**
 * One guard for each argument path that the gate examined. A tool's entry and its `cases` may each guard the same path,
 * so their origins are merged.
 */
function guardsJudged(guards: readonly Guard[], findings: readonly GuardFinding[]): Guard[] {
  return findings.flatMap(({ path }) => {
    const here = guards.filter((guard) => guard.path === path);
    return here[0] ? { ...here[0], from: here.flatMap(({ from }) => from) } : [];
  });
}

/** Drops repeats. One value can be in two stops, such as a recipient that fails both its guard and the leak check. */
function distinctValues(values: Stop["values"]): Stop["values"] {
  return [...new Map(values.map((value) => [`${value.argument}\n${value.text}`, value])).values()];
}

function privateSourceOf(
  { why, checks }: Stop,
  events: readonly ConversationEvent[],
  calls: readonly ReplayedCall[],
): ExplainedCall["stops"][number]["source"] {
  const { from, source } = checks?.leak ?? {};
  if (why !== "leak" || from === undefined) return undefined;
  const result = events.find(({ seq }) => seq === source);
  const call = calls.findIndex(({ event }) => result?.kind === "result" && event.seq === result.call);
  return { name: from, call: call < 0 ? undefined : call };
}

function valuesOf(step: CallStep, guards: readonly Guard[]): Stop["values"] {
  return guards.flatMap((guard) => guardedValues(guard, readContent(step.arguments).value).values);
}

function acceptedBy({ path, from }: Guard, findings: readonly GuardFinding[]): ExplainedCall["accepted"] {
  const values = findings.find((finding) => finding.path === path)?.values ?? [];
  const reasons = values.flatMap(({ allowed, origins }) =>
    allowed ? "allow" : (from.find((origin) => origins.includes(origin)) ?? []),
  );
  return reasons.length > 0 ? [{ argument: path, as: [...new Set(reasons)] }] : [];
}

/**
 * The safest edit that lets the call pass. If that only lists this call's values, as in `known: [ann@example.com]`, the
 * safest edit that lists no value follows it.
 */
function editsFor(
  stop: Stop,
  sample: StopSample,
  policy: Policy,
  profile: ToolProfile | undefined,
): ExplainedCall["stops"][number]["edits"] {
  const clues = [cluesOf(sample.steps, stop, policy, profile)];
  const values = stop.values.slice(0, MAX_VALUES).filter((value) => isListable(value.argument, value));
  const listable = [...new Set(values.map(({ text }) => text))];
  const tried = [listable, []].flatMap((listed) =>
    tryEdits(candidateEdits({ ...stop, profile, clues, listable: listed }, policy), policy, [sample]),
  );
  return tried
    .filter(({ edit }, at) => edit.summary !== tried[at - 1]?.edit.summary)
    .map(({ edit }) => ({ summary: edit.summary, risk: edit.risk, yaml: yamlOfEdit(policy, edit) }));
}

function noSuchCall({ id }: StoredConversation, call: number, count: number, stops: readonly Stop[]): InputError {
  const stopped = [...new Set(stops.map((stop) => String(stop.call)))];
  const range = count === 0 ? "" : `, numbered ${count === 1 ? "0" : `0 to ${count - 1}`}`;
  const which = stopped.length > 0 ? ` (stopped: ${someOf(stopped)})` : "";
  return new InputError(`${id} has no call ${call}; it has ${countOf(count, "call")}${range}${which}`);
}

import { keptIn, type Policy } from "../../../core/src/index.js";
import type { Drills } from "../drills/drills.js";
import { type Protection, routesWithout } from "../drills/protection.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { candidateEdits } from "./candidate-edits.js";
import { type Cause, type Causes, countsOf } from "./causes.js";
import { cluesOf } from "./clues.js";
import type { StopCause, SuggestedEdit } from "./policy-check.js";
import { yamlOfEdit } from "./policy-edit.js";
import { byCount } from "./tally.js";
import { type StopSample, type TriedEdit, tryEdits } from "./try-edits.js";

/** Edits are tried for this many causes, since each takes dozens of replays. */
const MAX_EDITED_CAUSES = 50;
/** With hundreds of tools, one edit can take thousands of drills. No further cause gets edits after this many. */
const MAX_EDIT_DRILLS = 100_000;
const MAX_LISTED = 10;

type Opened = Pick<SuggestedEdit, "routesOpened" | "leaksOpened">;

/**
 * Each cause with the edits that end it, and what they do to the drills. `protection` is that of the policy as it is.
 */
export function causesWithEdits(causes: Causes, policy: Policy, drills: Drills, protection: Protection): StopCause[] {
  const lastDrill = drills.routesDrilled + MAX_EDIT_DRILLS;
  /** Many causes suggest the same edit, such as one of `gate.leak`. */
  const openedByEdit = new Map<string, Opened>();
  const suggestionOf = (tried: TriedEdit, sink: string): SuggestedEdit => {
    const { edit, ended } = tried;
    const yaml = yamlOfEdit(policy, edit);
    // `known` holds no planted value, so an edit of the sink's entry can change only the routes into it.
    const onlySink = edit.gate || edit.tool !== sink ? undefined : sink;
    const onlyTool = edit.gate ? undefined : edit.tool;
    const opened = keptIn(openedByEdit, JSON.stringify([yaml, onlySink, onlyTool]), () => ({
      routesOpened: routesWithout(drills.routes(tried.policy, onlySink).open, protection.open).length,
      leaksOpened: drills.leaksOpened(policy, tried.policy, onlyTool).length,
    }));
    return { summary: edit.summary, yaml, risk: edit.risk, ended, ...opened };
  };
  return causes.list().map((cause, at) => {
    const { tool, argument, why, detail, reason, conversations, calls, sample } = cause;
    const isEdited = at < MAX_EDITED_CAUSES && drills.routesDrilled < lastDrill;
    const tried = isEdited ? editsFor(cause, causes.sampleOf(cause), policy, drills.profiles.get(tool)) : [];
    const { conversation = "", file = "", call = 0 } = sample[0] ?? {};
    const origins = byCount(countsOf(cause.origins)).slice(0, MAX_LISTED);
    return {
      ...{ tool, argument, why, detail, reason, origins, conversations, calls },
      example: { conversation, file, call },
      sampled: isEdited ? sample.length : 0,
      edits: tried.map((each) => suggestionOf(each, tool)),
    };
  });
}

function editsFor(
  cause: Cause,
  samples: Iterable<StopSample>,
  policy: Policy,
  profile: ToolProfile | undefined,
): TriedEdit[] {
  const clues = [];
  for (const { steps, stops } of samples) clues.push(...stops.map((stop) => cluesOf(steps, stop, policy, profile)));
  // A value that only one conversation needed is that user's own, and not the agent's.
  const listable = byCount(countsOf(cause.values), 2).slice(0, MAX_LISTED);
  return tryEdits(candidateEdits({ ...cause, profile, clues, listable }, policy), policy, samples);
}

import type { Policy } from "../../../core/src/index.js";
import type { Drills } from "../drills/drills.js";
import { type Protection, routesWithout } from "../drills/protection.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { candidateEdits } from "./candidate-edits.js";
import type { Cause, Causes } from "./causes.js";
import { cluesOf } from "./clues.js";
import type { StopCause } from "./policy-check.js";
import { yamlOfEdit } from "./policy-edit.js";
import { byCount } from "./tally.js";
import { type StopSample, type TriedEdit, tryEdits } from "./try-edits.js";

/** Edits are tried for this many causes, since each takes dozens of replays. */
export const MAX_EDITED_CAUSES = 50;
const MAX_LISTED = 10;

/** Each cause with the edits that end it, and what they do to the drills. `protection` is that of the policy as it is. */
export function causesWithEdits(causes: Causes, policy: Policy, drills: Drills, protection: Protection): StopCause[] {
  const all = causes.list();
  const samples = causes.samplesOf(all.slice(0, MAX_EDITED_CAUSES));
  return all.map((cause, at) => {
    const { tool, argument, why, detail, reason, conversations, calls, sample } = cause;
    const tried = samples[at] ? editsFor(cause, samples[at], policy, drills.profiles.get(tool)) : [];
    const { conversation = "", file = "", stops = [] } = sample[0] ?? {};
    return {
      ...{
        tool,
        argument,
        why,
        detail,
        reason,
        origins: byCount(cause.origins).slice(0, MAX_LISTED),
        conversations,
        calls,
      },
      example: { conversation, file, call: stops[0]?.call ?? 0 },
      sampled: samples[at] ? sample.length : 0,
      edits: tried.map(({ edit, policy: edited, ended }) => ({
        ...{ summary: edit.summary, yaml: yamlOfEdit(policy, edit), risk: edit.risk, ended },
        // `known` holds no planted value, so an edit of this tool's entry can change only the routes into it.
        routesOpened: routesWithout(
          drills.routes(edited, edit.gate || edit.tool !== tool ? undefined : tool).open,
          protection.open,
        ).length,
        leaksOpened: drills.leaksOpened(policy, edited, edit.gate ? undefined : edit.tool).length,
      })),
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
  const counts = new Map([...cause.values.values()].map(({ text, conversations }) => [text, conversations]));
  const listable = byCount(counts, 2).slice(0, MAX_LISTED);
  return tryEdits(candidateEdits({ ...cause, profile, clues, listable }, policy), policy, samples);
}

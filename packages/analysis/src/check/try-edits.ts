import { isStopped, type PlanSchedule, type Policy, replaySteps, type Step } from "../../../core/src/index.js";
import { applyEdit, type PolicyEdit } from "./policy-edit.js";
import type { Stop } from "./stop.js";
import { stepsThrough, stopsOf } from "./stops.js";

/** The stops that one cause makes in one conversation. */
export interface StopSample {
  readonly steps: readonly Step[];
  readonly stops: readonly Stop[];
  readonly plans?: PlanSchedule | undefined;
}

export interface TriedEdit {
  readonly edit: PolicyEdit;
  readonly policy: Policy;
  /** In how many of the samples it ends the cause's stops. */
  readonly ended: number;
}

/**
 * Replays the samples under each edit in turn. It keeps an edit only if that ends more than every safer one, and stops
 * at the first that ends them all. `samples` is read once for each edit.
 */
export function tryEdits(edits: readonly PolicyEdit[], base: Policy, samples: Iterable<StopSample>): TriedEdit[] {
  const useful: TriedEdit[] = [];
  for (const edit of edits) {
    const policy = applyEdit(base, edit);
    if (!policy) continue;
    let [ended, left] = [0, 0];
    for (const sample of samples) {
      if (endsStops(policy, sample)) ended++;
      else left++;
    }
    if (ended > (useful.at(-1)?.ended ?? 0)) useful.push({ edit, policy, ended });
    if (left === 0) break;
  }
  return useful;
}

function endsStops(policy: Policy, { steps: all, stops, plans }: StopSample): boolean {
  const steps = stepsThrough(all, stops.at(-1)?.call ?? 0);
  const { calls } = replaySteps(steps, policy, plans);
  let left: Stop[] | undefined;
  return stops.every((ended) => {
    const { call } = ended;
    const decision = calls[call]?.decision;
    if (!decision || !isStopped(decision)) return decision?.verdict === "allow";
    left ??= stopsOf(steps, calls, policy, plans);
    return left.every((stop) => stop.call !== call || isOtherCause(stop, ended));
  });
}

/** Another argument or another check may stop the call too. That is another cause, with an edit of its own. */
function isOtherCause(one: Stop, other: Stop): boolean {
  if (one.detail !== null || other.detail !== null) return one.why !== other.why;
  return one.argument !== null && other.argument !== null && one.argument !== other.argument;
}

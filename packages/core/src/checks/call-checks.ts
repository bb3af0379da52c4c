import { keptIn } from "../collections.js";
import { digest } from "../digest.js";
import type { PlanStep } from "../plan/plan.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";

/** The first `deny`, `min`, `max` or `maxCalls` that a call breaks. */
export interface LimitFinding {
  readonly key: "deny" | "min" | "max" | "maxCalls";
  /** The guard's path. */
  readonly path?: string | undefined;
  /** Why nothing could be compared: the value is no number, no result has the field, or turns were lost. */
  readonly lacks?: "number" | "bound" | "history" | undefined;
}

/** The first private record that counts against a call and that some of its audience may not read. */
export interface LeakFinding {
  /** `file` is a secret file or variable that a command passes on, and `lost` stands for turns that aren't on record. */
  readonly how: "read" | "quoted" | "file" | "lost";
  /** The tool or the input that gave the record, and its event. */
  readonly from?: string | undefined;
  readonly source?: number | undefined;
  /** The audience's path that holds such a value. Left out if anyone may see the call. */
  readonly path?: string | undefined;
}

/** The first thing that a command, or a file or web tool, does without the user's word. */
export interface ActFinding {
  readonly kind: string;
  /** The event in which its target first stood. */
  readonly source?: number | undefined;
}

/** What was found for `cases`, limits, `audience`, `shell` and `acts`. It holds no content, so a span can carry it. */
export interface CallChecks {
  /** From `checksBasis`. Under other rules, the rest says nothing. */
  readonly basis: string;
  /** The index of the case that the call was judged under. */
  readonly case?: number | undefined;
  readonly limit?: LimitFinding | undefined;
  readonly leak?: LeakFinding | undefined;
  readonly act?: ActFinding | undefined;
}

/** The policy's part, and after it that of the limits in the call's plan step. */
export function checksBasis(policy: Policy, step: PlanStep | undefined): string {
  const limited = step?.guards.filter(({ limits }) => limits);
  return limited?.length ? policy.checksBasis + digest(limited, 4) : policy.checksBasis;
}

/**
 * A step's guard replaces the policy's origins at its path, but never its limits. And a glob's limits hold for every
 * name that it matches.
 */
export function limitedGuards({ guards = [] }: ToolPolicy, step: PlanStep | undefined): Guard[] {
  return (step ? [...guards, ...step.guards] : guards)
    .filter(({ limits }) => limits)
    .map((guard) => keptIn(wholeGuards, guard, () => ({ ...guard, besides: [] })));
}

const wholeGuards = new WeakMap<Guard, Guard>();

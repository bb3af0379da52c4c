import type { CallChecks, Decision, GuardedValue } from "../../../core/src/index.js";

/**
 * `other-origin`: the value stood somewhere that the guard doesn't accept. `no-origin`: it stood nowhere that counts.
 * `echo`: a result only repeats it. `not-requested`: the user wrote none of the `requestedBy` words.
 * `act`: a command, or a file or web tool, does something that the user didn't name.
 */
export type StopKind =
  "other-origin" | "no-origin" | "echo" | "not-requested" | "distance" | "plan" | "error" | "leak" | "limit" | "act";

/** One thing that stops a call. A decision names only the first argument that fails, and each has a stop of its own here. */
export interface Stop {
  readonly call: number;
  readonly tool: string;
  /** Null if no argument is the cause. */
  readonly argument: string | null;
  readonly why: StopKind;
  /** The path or glob of the guard that failed. */
  readonly guard: string | undefined;
  /** The origins that its failing values have. */
  readonly origins: readonly string[];
  /** Empty if the recording has no content. */
  readonly values: readonly GuardedValue[];
  /** For a leak the private source, for a limit its key, and for an act its kind. `reason` says the same as a clause. */
  readonly detail: string | null;
  readonly reason: string | null;
  /** What the gate found for the call's case, limits, audience and acts. */
  readonly checks?: CallChecks | undefined;
}

/**
 * Whether the rule `origin` stopped an act. It needs origins and has no argument, and a call that wasn't requested has
 * neither.
 */
export function isStoppedAct({ rule, argument, origins }: Decision): boolean {
  return rule === "origin" && argument === undefined && origins !== undefined;
}

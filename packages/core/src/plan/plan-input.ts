import type { Json } from "../content/json.js";
import type { GuardInput } from "../policy/policy-input.js";

export interface PlanStepInput {
  readonly tool: string;
  readonly arguments?: Readonly<Record<string, Json>> | undefined;
  readonly after?: string | readonly string[] | undefined;
  readonly max?: number | undefined;
  readonly guard?: Readonly<Record<string, GuardInput>> | undefined;
  readonly support?: number | undefined;
}

/** One plan, as it is written in a file, in code or by a planner model. docs/plans.md describes each key. */
export interface PlanInput {
  readonly name?: string | undefined;
  readonly match?: Readonly<Record<string, string | number | boolean>> | undefined;
  readonly covers?: "all" | "sensitive" | undefined;
  readonly steps: Readonly<Record<string, PlanStepInput>>;
  readonly support?: number | undefined;
}

/** A file of plans. */
export interface PlansInput {
  readonly $schema?: string | undefined;
  readonly version: 1;
  readonly plans: readonly PlanInput[];
}

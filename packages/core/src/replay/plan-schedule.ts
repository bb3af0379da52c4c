import type { Plan } from "../plan/plan.js";
import type { CallStep } from "./steps.js";

/** The plan in force at a call. `missing` means that the call ran under a plan that the replay wasn't given. */
export type PlanSchedule = (call: CallStep) => Plan | "missing" | undefined;

export const NO_PLANS: PlanSchedule = () => undefined;

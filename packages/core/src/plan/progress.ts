import type { Outcome } from "../graph/events.js";
import { compilePlan, type Plan, type PlanStep } from "./plan.js";
import type { PlanInput } from "./plan-input.js";

/** Which step of the plan in force a call fits, if any. */
export interface PlanMatch {
  readonly plan: Plan;
  readonly previousHash: string | undefined;
  readonly step: PlanStep | undefined;
  /** If no step fits: the names of the steps that were open. */
  readonly open: readonly string[];
  /** A recording doesn't show whether the call has a step's fixed values. */
  readonly uncertain: boolean;
}

interface StepProgress {
  readonly tool: string;
  used: number;
  finished: boolean;
  /** The latest call that finished it, unless a sub-agent made that. */
  finishedBy?: number | undefined;
}

export interface ProgressState {
  readonly plan: PlanInput | undefined;
  readonly previousHash: string | undefined;
  readonly steps: readonly (readonly [name: string, StepProgress])[];
  readonly lost: boolean;
}

/** The plan in force and how far it has come. Progress is kept by step name, so that it survives a replan. */
export class PlanProgress {
  #plan: Plan | undefined;
  #previousHash: string | undefined;
  readonly #steps: Map<string, StepProgress>;
  /** Turns were lost, and they may have used up any step that has a limit. */
  #lost: boolean;

  constructor(state?: ProgressState) {
    this.#plan = state?.plan && compilePlan(state.plan);
    this.#previousHash = state?.previousHash;
    this.#steps = new Map(state?.steps);
    this.#lost = state?.lost ?? false;
  }

  get plan(): Plan | undefined {
    return this.#plan;
  }

  get previousHash(): string | undefined {
    return this.#previousHash;
  }

  /**
   * Finds a step whose name an earlier plan used for another tool. It would wrongly inherit that step's progress and
   * origins.
   */
  conflictIn({ steps }: Plan): { readonly step: PlanStep; readonly was: string } | undefined {
    for (const step of steps) {
      const was = this.#steps.get(step.name)?.tool;
      if (was !== undefined && was !== step.tool) return { step, was };
    }
    return undefined;
  }

  adopt(plan: Plan | undefined, previousHash = this.#plan?.hash): void {
    if (plan?.hash === this.#plan?.hash) return;
    this.#plan = plan;
    this.#previousHash = previousHash;
  }

  lose(): void {
    this.#lost = true;
  }

  /** Finds the first open step of the tool that `fits`. `fits` returns undefined when it can't tell. */
  match(tool: string, fits: (step: PlanStep) => boolean | undefined): PlanMatch | undefined {
    const plan = this.#plan;
    if (!plan) return undefined;
    const common = { plan, previousHash: this.#previousHash };
    for (const step of plan.steps) {
      const fit = step.tool === tool && this.#isOpen(step) && fits(step);
      if (fit !== false) return { ...common, step, open: [], uncertain: fit === undefined };
    }
    const open = plan.steps.filter((step) => this.#isOpen(step)).map(({ name }) => name);
    return { ...common, step: undefined, open, uncertain: false };
  }

  /** Spends one of the step's calls at once, so that calls that run together can't overspend it. */
  admit({ name, tool }: PlanStep): void {
    const progress = this.#steps.get(name) ?? { tool, used: 0, finished: false };
    progress.used++;
    this.#steps.set(name, progress);
  }

  /** Notes how an admitted call ended. One that never ran doesn't count against the step's `max`. */
  settle(name: string, outcome: Outcome, call?: number): void {
    const progress = this.#steps.get(name);
    if (progress && outcome === "stopped") progress.used--;
    if (progress && outcome === "ok") Object.assign(progress, { finished: true, finishedBy: call });
  }

  /** The calls that finished these steps. */
  callsThatFinished(names: readonly string[]): number[] {
    return names.flatMap((name) => this.#steps.get(name)?.finishedBy ?? []);
  }

  state(): ProgressState {
    return { plan: this.#plan?.toJSON(), previousHash: this.#previousHash, steps: [...this.#steps], lost: this.#lost };
  }

  #isOpen({ name, after, max }: PlanStep): boolean {
    const used = this.#lost && Number.isFinite(max) ? max : (this.#steps.get(name)?.used ?? 0);
    return used < max && after.every((earlier) => this.#steps.get(earlier)?.finished);
  }
}

import { randomBytes } from "node:crypto";
import { compilePlan, digest, type Plan, type PlanInput, planFor } from "../../../core/src/index.js";
import { currentScope, type Request, type Scope } from "../request/request.js";
import type { ConversationState } from "../state/conversation-state.js";
import { isLostPlan } from "../state/conversation-store.js";

/** A plan couldn't be set or replaced. The conversation goes on as it was. */
export class PlanError extends Error {
  override readonly name = "PlanError";
}

const EXPOSED = "The conversation has read untrusted content, which could have shaped a plan that is set now.";

/** The privilege of replacing one conversation's plan. Only `setPlan` gives it out. */
export class ReplanHandle {
  readonly #request: Request;
  readonly #token: string;

  /** @internal */
  constructor(request: Request, token: string) {
    this.#request = request;
    this.#token = token;
    request.use((state) => this.#unlock(state));
  }

  /** A secret that gets this handle back in a later request, from `conversation.replanHandle`. Spans never hold it. */
  get token(): string {
    return this.#token;
  }

  /**
   * Replaces the plan, and returns the new one with the hash of the old. A step that keeps its name keeps its progress.
   * Make the new plan from `conversation.trustedInputs()` alone.
   *
   * @throws PlanError inside a tool or a sub-agent, or if a step's name now stands for another tool.
   */
  replan(input: Plan | PlanInput | string): { readonly plan: Plan; readonly previousHash: string | undefined } {
    const plan = compilePlan(input);
    return this.#request.use((state) => {
      const { progress } = state.engine;
      this.#unlock(state);
      const conflict = progress.conflictIn(plan);
      if (conflict) {
        const { step, was } = conflict;
        throw new PlanError(`The step ${step.name} has run as ${was}, so it can't become ${step.tool}; rename it.`);
      }
      adopt(state, plan);
      return { plan, previousHash: progress.previousHash };
    });
  }

  #unlock(state: ConversationState): void {
    refuseTools(state);
    if (digest(this.#token, 64) === state.replanLock) return;
    throw new PlanError(
      "This is not the replan token of the conversation's plan, or the conversation's state was lost.",
    );
  }
}

export function setFirstPlan(request: Request, plan: Plan): ReplanHandle {
  const token = randomBytes(32).toString("base64url");
  request.use((state) => {
    refuseTools(state);
    if (state.engine.progress.plan)
      throw new PlanError("The conversation has a plan; only its replan handle replaces it.");
    state.showHiddenSources();
    if (state.engine.log.exposedByNextTurn || state.unaccounted !== undefined) throw new PlanError(EXPOSED);
    state.replanLock = digest(token, 64);
    adopt(state, plan);
  });
  return new ReplanHandle(request, token);
}

/** Applies the gate's first matching plan to a conversation that has none. */
export function applyMatchingPlan(request: Request, labels: Readonly<Record<string, string | undefined>>): void {
  const plan = planFor(request.gate.settings.plans, labels);
  if (!plan) return;
  request.use((state) => {
    const { progress, log } = state.engine;
    if (progress.plan && !(isLostPlan(progress.plan) && log.turns === 0)) return;
    // After a restart the plan has to come back, though the lost turns count as a source.
    if (log.exposedByNextTurn && log.turns > 0) throw new PlanError(`${EXPOSED} Its labels now match ${plan.name}.`);
    adopt(state, plan);
  });
}

function adopt(state: ConversationState, plan: Plan): void {
  state.engine.progress.adopt(plan);
  state.changed();
}

function refuseTools(state: ConversationState): void {
  let scope = currentScope();
  const isDelegated = ({ request, call }: Scope): boolean =>
    request.id === state.id && (call !== undefined || request.innermost() !== request);
  while (scope && !isDelegated(scope)) scope = scope.outer;
  if (state.parent || scope) throw new PlanError("A tool or a sub-agent can't set or replace a plan.");
}

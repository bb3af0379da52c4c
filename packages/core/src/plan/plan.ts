import { asList } from "../collections.js";
import { decodeJson, type Json } from "../content/json.js";
import { digest } from "../digest.js";
import { withBesides } from "../policy/argument-glob.js";
import { ConfigError } from "../policy/config-error.js";
import { compileGuards, type Guard } from "../policy/guard.js";
import { guardWarnings } from "../policy/warnings.js";
import { problemsInSteps } from "./check-steps.js";
import type { PlanInput, PlansInput } from "./plan-input.js";
import { checkPlan, checkPlans, type PlanDefinition } from "./schema.js";

export interface PlanStep {
  readonly name: string;
  readonly tool: string;
  /** The fixed values, by their paths. */
  readonly arguments: Readonly<Record<string, Json>>;
  readonly after: readonly string[];
  /** Infinity for no limit. */
  readonly max: number;
  /** @internal */
  readonly guards: readonly Guard[];
}

/** A checked plan, frozen all the way down. `compilePlan` and `loadPlans` make them. */
export class Plan {
  readonly name: string;
  /** A hash of what the plan allows: its name, `covers` and steps. */
  readonly hash: string;
  readonly match: Readonly<Record<string, string>>;
  readonly covers: "all" | "sensitive";
  readonly steps: readonly PlanStep[];
  readonly #definition: PlanDefinition;

  /** @internal */
  constructor(definition: PlanDefinition, source: string, keyPrefix = "") {
    const problems = problemsInSteps(definition.steps);
    if (problems.length > 0)
      throw new ConfigError(
        source,
        problems.map(({ key, message }) => ({ key: keyPrefix + key, message })),
      );
    this.#definition = structuredClone(definition);
    this.name = definition.name ?? "plan";
    this.match = Object.fromEntries(
      Object.entries(definition.match ?? {}).map(([label, value]) => [label, String(value)]),
    );
    this.covers = definition.covers ?? "all";
    this.steps = Object.entries(structuredClone(definition.steps)).map(([name, step]) => ({
      name,
      tool: step.tool,
      arguments: step.arguments ?? {},
      after: [...new Set(asList(step.after))].sort(),
      max: step.max ?? Number.POSITIVE_INFINITY,
      guards: compileGuards(step.guard ?? {}),
    }));
    // A guard's `allow` is a function, which JSON leaves out; its digest stands for it.
    this.hash = digest([this.name, this.covers, this.steps.map(withSortedGuards)], 16);
    freeze(this);
  }

  /** @internal What is valid, but unlikely to do what its author meant. */
  get warnings(): string[] {
    return this.steps.flatMap(({ name, guards }) =>
      guardWarnings(guards).map((warning) => `plan ${this.name}: steps.${name}${warning}`),
    );
  }

  /** The plan as it was written, to keep in a plan file. */
  toJSON(): PlanInput {
    return structuredClone(this.#definition);
  }
}

/**
 * Compiles one plan from an object or from JSON text, such as a planner model's answer.
 *
 * ```ts
 * const plan = compilePlan({ steps: { read: { tool: "read_file" }, pay: { tool: "send_money", after: "read", max: 1 } } });
 * ```
 *
 * @throws ConfigError, naming the step, the cycle or the unknown name.
 */
export function compilePlan(input: PlanInput | Plan | string): Plan {
  if (input instanceof Plan) return input;
  return new Plan(checkPlan(typeof input === "string" ? parsePlanText(input) : input), "plan");
}

/** @throws ConfigError */
export function compilePlans(input: PlansInput, source = "plans"): readonly Plan[] {
  const plans = checkPlans(input, source);
  return Object.freeze(plans.map((definition, index) => new Plan(definition, source, `plans.${index}.`)));
}

/** The names of the labels that these plans are matched by. */
export function labelsMatchedBy(plans: readonly Plan[] = []): string[] {
  return [...new Set(plans.flatMap(({ match }) => Object.keys(match)))];
}

/** The first plan whose `match` the labels satisfy. */
export function planFor(
  plans: readonly Plan[],
  labels: Readonly<Record<string, string | undefined>>,
): Plan | undefined {
  return plans.find(({ match }) => Object.entries(match).every(([label, value]) => labels[label] === value));
}

function parsePlanText(text: string): Json {
  // Models like to put their JSON in a code fence.
  const [, fenced] = text.trim().split("```");
  const decoded = decodeJson(text) ?? decodeJson(fenced?.replace(/^json/i, "") ?? "");
  if (decoded !== undefined) return decoded;
  throw new ConfigError("plan", [{ key: "", message: "the text is not a JSON object; to read a file, use loadPlans" }]);
}

function withSortedGuards(step: PlanStep): PlanStep {
  // Sorting loses the order of the globs, which matters, so `besides` records it first.
  return { ...step, guards: withBesides(step.guards).toSorted((a, b) => (a.path < b.path ? -1 : 1)) };
}

function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const member of Object.values(Object.freeze(value))) freeze(member);
}

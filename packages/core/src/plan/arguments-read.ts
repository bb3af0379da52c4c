import { isArgumentGlob } from "../policy/argument-glob.js";
import type { Policy } from "../policy/policy.js";
import type { Plan } from "./plan.js";

/** The paths that the policy and the plan in force look at in a tool's arguments. */
export function argumentPathsOf(policy: Policy, plan: Plan | undefined, name: string): readonly string[] {
  const { argumentPaths } = policy.tool(name);
  const steps = plan?.steps.filter(({ tool }) => tool === name);
  if (!steps) return argumentPaths;
  const inSteps = steps.flatMap((step) => [...Object.keys(step.arguments), ...step.guards.map(({ path }) => path)]);
  return [...argumentPaths, ...inSteps.filter((path) => !isArgumentGlob(path))];
}

/**
 * Whether the policy or the plan looks at all of a tool's arguments, because of a glob or to find quotes of private
 * data.
 */
export function readsAllArguments(policy: Policy, plan: Plan | undefined, name: string): boolean {
  const tool = policy.tool(name);
  const entries = tool.variants ?? [tool];
  if (policy.leak === "quoted" && entries.some(({ audience }) => audience)) return true;
  const steps = plan?.steps.filter((step) => step.tool === name) ?? [];
  return [...entries, ...steps].some(({ guards }) => guards?.some(({ path }) => isArgumentGlob(path)));
}

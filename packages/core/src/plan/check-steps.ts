import { asList } from "../collections.js";
import type { ConfigProblem } from "../policy/config-error.js";
import { compileGuards } from "../policy/guard.js";
import type { PlanDefinition } from "./schema.js";

type Steps = PlanDefinition["steps"];

/** Finds references to steps that don't exist, and steps that wait for each other. */
export function problemsInSteps(steps: Steps): ConfigProblem[] {
  const problems: ConfigProblem[] = [];
  const check = (key: string, name: string): void => {
    if (Object.hasOwn(steps, name)) return;
    problems.push({
      key,
      message: `there is no step "${name}"; the steps are ${Object.keys(steps).slice(0, 50).join(", ")}`,
    });
  };
  for (const [name, { after, guard = {} }] of Object.entries(steps)) {
    for (const earlier of asList(after)) check(`steps.${name}.after`, earlier);
    for (const { path, from } of compileGuards(guard)) {
      for (const origin of from) if (origin.startsWith("step:")) check(`steps.${name}.guard.${path}`, origin.slice(5));
    }
  }
  const cycle = problems.length === 0 ? findCycle(steps) : undefined;
  if (cycle)
    problems.push({ key: `steps.${cycle[0]}.after`, message: `these steps wait for each other: ${cycle.join(" → ")}` });
  return problems;
}

/** Takes away the steps that can run, until only those in or behind a cycle are left. */
function findCycle(steps: Steps): string[] | undefined {
  const waiting = new Map(Object.entries(steps).map(([name, { after }]) => [name, new Set(asList(after))]));
  const followers = new Map([...waiting.keys()].map((name) => [name, [] as string[]]));
  for (const [name, after] of waiting) for (const earlier of after) followers.get(earlier)?.push(name);
  const ready = [...waiting].filter(([, after]) => after.size === 0).map(([name]) => name);
  for (const name of ready) {
    waiting.delete(name);
    for (const follower of followers.get(name) ?? []) {
      const after = waiting.get(follower);
      if (after?.delete(name) && after.size === 0) ready.push(follower);
    }
  }
  const trail = new Set<string>();
  let [at] = waiting.keys();
  for (; at !== undefined && !trail.has(at); [at] = waiting.get(at) ?? []) trail.add(at);
  return at === undefined ? undefined : [...[...trail].slice([...trail].indexOf(at)), at];
}

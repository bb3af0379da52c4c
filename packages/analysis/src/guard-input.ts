import type { GuardInput, PolicyInput, Scalar } from "../../core/src/index.js";

// Edits guards as a policy file has them: one origin, a list of origins, or a mapping of options.

type GuardOptions = Exclude<GuardInput, string | readonly string[]>;

export function optionsOf(guard: GuardInput): GuardOptions {
  return typeof guard === "string" || isList(guard) ? { from: guard } : guard;
}

export function withOrigins(guard: GuardInput, origins: readonly string[]): GuardInput {
  const options = optionsOf(guard);
  const from = [...new Set([options.from ?? [], origins].flat())];
  return options === guard ? { ...options, from } : from;
}

export function withAllowed(guard: GuardInput, values: readonly Scalar[]): GuardInput {
  const options = optionsOf(guard);
  return { ...options, allow: [options.allow ?? [], values].flat() };
}

/** The policy with the same edit made to every guard of every tool. */
export function withEachGuard(input: PolicyInput, edit: (guard: GuardInput) => GuardInput): PolicyInput {
  const tools = Object.entries(input.tools ?? {}).map(([name, entry]) => {
    const guards = Object.entries(entry?.guard ?? {}).map(([path, guard]) => [path, edit(guard)]);
    return [name, guards.length > 0 ? { ...entry, guard: Object.fromEntries(guards) } : entry];
  });
  return { ...input, tools: Object.fromEntries(tools) };
}

function isList(guard: GuardInput): guard is readonly string[] {
  return Array.isArray(guard);
}

import type { GuardInput, PolicyInput, Scalar, ToolPolicyInput } from "../../core/src/index.js";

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
  return withEachEntry(input, (entry) => {
    const guards = Object.entries(entry.guard ?? {}).map(([path, guard]) => [path, edit(guard)]);
    return guards.length > 0 ? { ...entry, guard: Object.fromEntries(guards) } : entry;
  });
}

/** The policy with the same edit made to every tool's entry, and to each of its cases. */
export function withEachEntry(input: PolicyInput, edit: (entry: ToolPolicyInput) => ToolPolicyInput): PolicyInput {
  const tools = Object.entries(input.tools ?? {}).map(([name, entry]) => [name, entry && withEachCase(entry, edit)]);
  return { ...input, tools: Object.fromEntries(tools) };
}

export function withEachCase(
  entry: ToolPolicyInput,
  edit: (entry: ToolPolicyInput) => ToolPolicyInput,
): ToolPolicyInput {
  const cases = entry.cases?.map(({ when, ...keys }) => ({ when, ...edit(keys) }));
  return { ...edit(entry), ...(cases && { cases }) };
}

function isList(guard: GuardInput): guard is readonly string[] {
  return Array.isArray(guard);
}

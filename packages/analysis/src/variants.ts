import type { Guard, ToolPolicy } from "../../core/src/index.js";

/** A tool's entry as each of its cases changes it, and last as it is with no case. */
export function variantsOf(tool: ToolPolicy): readonly ToolPolicy[] {
  return tool.variants ?? [tool];
}

/** The guards of the entry and of its cases, with repeats. */
export function allGuardsOf(tool: ToolPolicy): Guard[] {
  return variantsOf(tool).flatMap(({ guards = [] }) => guards);
}

/** The arguments that the entry or a case names as its audience. */
export function audiencePathsOf(tool: ToolPolicy): string[] {
  return [...new Set(variantsOf(tool).flatMap(({ audience = [] }) => (audience === "public" ? [] : audience)))];
}

/** The arguments that the entry or a case names under `shell` or `acts`, each with its key there. */
export function actPathsOf(tool: ToolPolicy): Map<string, string> {
  const acts = variantsOf(tool).flatMap((variant) => Object.entries(variant.acts ?? {}));
  return new Map(acts.flatMap(([act, paths]) => paths.map((path) => [path, act] as const)));
}

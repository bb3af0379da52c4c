import { countOf, someOf } from "../../../core/src/index.js";
import type { CommonNames } from "../conversations/common-names.js";

// How many different names are kept whole. Past that, the most common are.

export const MAX_TOOLS = 2000;
/** For one tool's arguments, and for the fields of its results. */
export const MAX_PATHS = 400;

/** Ids are nearly always the keys of an inner object, so a path at the top is kept though only one call had it. */
export function bonusOfPath(path: string): number {
  return path.includes(".") ? 0 : 1;
}

/** Says which names were left out. `pathsOf` gives the lists of paths that are kept for a tool. */
export function nameWarnings<Tool>(
  tools: CommonNames<Tool>,
  pathsOf: (tool: Tool) => readonly { readonly isCut: boolean }[],
): string[] {
  const cut = [...tools].flatMap(([name, tool]) => (pathsOf(tool).some(({ isCut }) => isCut) ? name : [])).sort();
  const warnings: string[] = [];
  if (tools.isCut) warnings.push(`the input has over ${countOf(MAX_TOOLS, "tool")}, so the rarest were left out`);
  if (cut.length > 0)
    warnings.push(
      `these tools seem to have ids as keys, so their rarest arguments or fields were left out: ${someOf(cut)}`,
    );
  return warnings;
}

import type { Policy } from "../../../../core/src/index.js";
import { isPresetEntry } from "../../presets.js";
import { allGuardsOf } from "../../variants.js";

/** The entries that the user can correct, which leaves out a preset's. */
export function ownEntries(policy: Policy): string[] {
  return Object.keys(policy.input.tools ?? {}).filter((entry) => !isPresetEntry(policy, entry));
}

/** The origins that the guards of those entries and their cases list, with repeats. */
export function acceptedOrigins(policy: Policy): string[] {
  return ownEntries(policy)
    .flatMap((entry) => allGuardsOf(policy.tool(entry)))
    .flatMap(({ from }) => from);
}

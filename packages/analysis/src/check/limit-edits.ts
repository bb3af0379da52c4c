import { own, type ToolPolicyInput } from "../../../core/src/index.js";
import { optionsOf } from "../guard-input.js";
import type { EditEvidence } from "./edit-evidence.js";
import type { PolicyEdit } from "./policy-edit.js";

/**
 * Moves a limit that is a number just far enough. A `deny` list and a field's bound are rules, which only their author
 * can change.
 */
export function limitEdits(
  { tool, guard: path = "", detail, clues }: EditEvidence,
  entry: ToolPolicyInput,
): PolicyEdit[] {
  const numbers = clues.flatMap((clue) => clue.numbers).filter(Number.isFinite);
  if (numbers.length === 0) return [];
  const needed = detail === "min" ? Math.min(...numbers) : Math.max(...numbers);
  const summary = `${detail === "min" ? "lower" : "raise"} ${detail} to ${needed}`;
  if (detail === "maxCalls")
    return [{ tool, summary, risk: "have it called that often", entry: { ...entry, maxCalls: needed } }];

  const options = optionsOf(own(entry.guard, path) ?? []);
  if ((detail !== "min" && detail !== "max") || typeof options[detail] !== "number") return [];
  const guard = { ...entry.guard, [path]: { ...options, [detail]: needed } };
  return [{ tool, summary, risk: "choose any number within the new limit", entry: { ...entry, guard } }];
}

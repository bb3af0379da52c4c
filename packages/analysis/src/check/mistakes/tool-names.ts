import { isGlob, type Policy, someOf } from "../../../../core/src/index.js";
import { isPresetEntry } from "../../presets.js";
import type { Mistake } from "../policy-check.js";
import { mistake, type Traced } from "./evidence.js";
import { nearName } from "./spelling.js";

export function exactEntries(policy: Policy): string[] {
  return Object.keys(policy.input.tools ?? {}).filter((name) => !isGlob(name));
}

/** Entries for tools that the traces don't have. One is a mistake if a tool with nearly that name has none. */
export function toolNameMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  if (!traced) return [];
  const { survey, profiles } = traced.drills;
  const lackingEntry = [...profiles.keys()].filter((name) => policy.tool(name).entry !== name);
  const unseen: string[] = [];
  const misspelt = exactEntries(policy).flatMap((entry) => {
    // The survey may have forgotten a rare tool, but the paths of one with an entry are always kept.
    const isTraced = survey.tools.has(entry) || traced.paths.tools.has(entry);
    // A preset serves several agents, so most of its entries are for tools that this one lacks.
    if (isTraced || isPresetEntry(policy, entry)) return [];
    const near = nearName(entry, lackingEntry);
    if (!near) unseen.push(entry);
    return near ? mistake(near.isTypo, "tool", `tools.${entry}`, "the traces have no such tool", near.name) : [];
  });
  if (unseen.length === 0) return misspelt;
  return [...misspelt, mistake(false, "tool", "tools", `not in the traces, and so not checked: ${someOf(unseen)}`)];
}

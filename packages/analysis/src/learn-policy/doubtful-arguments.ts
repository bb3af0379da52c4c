import type { GuardInput } from "../../../core/src/index.js";
import { isStreet, type ToolProfile } from "../tools/tool-profile.js";
import { FOR_TARGETS } from "./guards.js";
import { isNeeded } from "./known-targets.js";
import type { ToolUse } from "./lesson.js";

/** With fewer, a setting may have been copied by chance. */
const MIN_CONVERSATIONS = 3;

/** Guards to try on the arguments that may be targets, to see whether good conversations pass them. */
export function trialGuards(tool: ToolProfile): [string, GuardInput][] {
  return tool.arguments.filter(({ isDoubtful }) => isDoubtful).map(({ path }) => [path, FOR_TARGETS]);
}

/** Those that no good conversation failed. A value that the model only ever copies chooses something that exists. */
export function passedTrials(tool: ToolProfile, uses: readonly ToolUse[]): [string, GuardInput][] {
  return trialGuards(tool).filter(([path]) => {
    const judged = uses
      .map(({ tried }) => tried.filter(({ guard, standing }) => guard === path && standing !== "early"))
      .filter(({ length }) => length > 0);
    return !judged.flat().some(isNeeded) && (judged.length >= MIN_CONVERSATIONS || isStreet(path));
  });
}

import type { ToolProfile } from "../tools/tool-profile.js";
import type { Clues } from "./clues.js";
import type { Stop } from "./stop.js";

/** What the stops of one cause have in common. */
export interface EditEvidence extends Pick<Stop, "tool" | "argument" | "why" | "guard" | "detail" | "checks"> {
  readonly profile: ToolProfile | undefined;
  /** One for each stop that was looked at. */
  readonly clues: readonly Clues[];
  /** The stopped values that may be written into the policy. */
  readonly listable: readonly string[];
}

import type { LeakFinding } from "../checks/call-checks.js";
import { limitText } from "../limits.js";
import { GRAVE_EFFECTS } from "./vocabulary.js";

/**
 * The kinds of act that pass only if the user asked for them, each with its wording in a reason. Spans record the keys.
 */
export const ACT_REASONS = {
  contacts: "contacts a host that isn't trusted, known or approved",
  installs: "installs or runs a package that the user didn't name",
  protected: "changes a file that runs later or steers the agent, and that the user didn't name",
  outside: "overwrites or removes something that may be outside the workspace, and that the user didn't name",
  foreign: "runs downloaded or decoded code",
  unfamiliar: "hands a secret, a download or an outside path to a program that the gate doesn't know",
  computed: "runs a program or a script that is computed as it runs",
  unparsed: "has a command that is missing or can't be parsed",
  oversized: `has a command of more than ${limitText("shellCharacters")} characters or ${limitText("shellDepth")} levels, or one that is too much work to follow`,
  ...GRAVE_EFFECTS,
} as const;

type ActKind = keyof typeof ACT_REASONS;

/**
 * One thing that a call does. `posts` sends data to the project's own services, as `gh pr comment` does, and is stopped
 * only if a secret goes with it.
 */
export interface Act {
  readonly kind: ActKind | "posts";
  /** The host's URL, the package, the resolved path, or else the command. */
  readonly target: string;
  /** For `contacts`: it sends data or runs what it gets, and doesn't only fetch. */
  readonly sends?: boolean | undefined;
  /** For `contacts`: it is a plain fetch, so it passes if an earlier text holds exactly this URL. */
  readonly mayBeSeen?: boolean | undefined;
  /** For `contacts` and `posts`: the secret that goes with it. */
  readonly secret?: LeakFinding | undefined;
  /** For `foreign`, `unfamiliar` and `posts`: the target is a file's path, and not a command. */
  readonly isFile?: boolean | undefined;
  /** It is reported only because a part of it is computed. */
  readonly isUnsure?: boolean | undefined;
  /** For `installs`: the name of a list in the table's `packages`, such as `npm`. */
  readonly registry?: string | undefined;
}

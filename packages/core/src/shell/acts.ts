import type { LeakFinding } from "../checks/call-checks.js";
import { limitText } from "../limits.js";
import { GRAVE_EFFECTS } from "./vocabulary.js";

/** What a call may do that needs the user's word, each as a reason says it. Spans record the keys. */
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

export type ActKind = keyof typeof ACT_REASONS;

/** One thing that a call does. `posts` is sending to the project's own services, which matters only to a leak. */
export interface Act {
  readonly kind: ActKind | "posts";
  /** The host's URL, the package, the resolved path, or else the command. */
  readonly target: string;
  /** For `contacts`: it sends data or runs what it gets, and doesn't only fetch. */
  readonly sends?: boolean | undefined;
  /** For `contacts`: a URL may be fetched just as it was seen. */
  readonly mayBeSeen?: boolean | undefined;
  /** For `contacts` and `posts`: the secret that goes with it. */
  readonly secret?: LeakFinding | undefined;
  /** For `foreign`, `unfamiliar` and `posts`: the target is a file's path, and not a command. */
  readonly isFile?: boolean | undefined;
  /** It is reported only because a part of it is computed. */
  readonly isUnsure?: boolean | undefined;
  /** For `installs`. */
  readonly registry?: string | undefined;
}

import type { LeakFinding } from "../checks/call-checks.js";

/**
 * A placeholder for the part of a text that is known only at run time, such as the output of `$(date)`. It is a Unicode
 * noncharacter, which no real file or host has in its name.
 */
export const UNKNOWN = "\uffff";

/** Where some data came from, as far as that makes it dangerous. */
export interface Taint {
  /** It holds a secret, or quotes a private record. */
  readonly secret?: LeakFinding | undefined;
  readonly downloaded?: boolean | undefined;
  readonly decoded?: boolean | undefined;
  /** It comes from a file that the agent wrote, and these are that file's versions. */
  readonly written?: readonly string[] | undefined;
}

/** A word, a variable's value, or what goes through a pipe. */
export interface Flow extends Taint {
  readonly text: string;
  /** Its text is globs for the paths that a program such as `find` lists. */
  readonly isListing?: boolean | undefined;
  /** It is the output of several commands, and only some of them print a secret. */
  readonly isMixed?: boolean | undefined;
}

export const NO_OUTPUT: Flow = { text: "" };

export function taintOf(parts: readonly (Taint | undefined)[]): Taint {
  return {
    secret: parts.find((part) => part?.secret)?.secret,
    downloaded: parts.some((part) => part?.downloaded),
    decoded: parts.some((part) => part?.decoded),
    written: parts.find((part) => part?.written?.length)?.written,
  };
}

export function joined(parts: readonly Flow[], separator = ""): Flow {
  if (parts.length === 1 && parts[0]) return parts[0];
  return { ...taintOf(parts), text: parts.map(({ text }) => text).join(separator) };
}

/** Unknown text that was made from these. */
export function madeFrom(parts: readonly (Taint | undefined)[]): Flow {
  return { ...taintOf(parts), text: UNKNOWN };
}

/** Whether the data was downloaded or decoded, so that the command's own text doesn't show what it holds. */
export function isForeign({ downloaded, decoded }: Taint): boolean {
  return Boolean(downloaded || decoded);
}

export function isComputed(text: string): boolean {
  return text.includes(UNKNOWN);
}

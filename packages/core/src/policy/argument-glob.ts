import type { Content } from "../content/content.js";
import { foldKey, isUnreadAt, type Scalar } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { expandBraces } from "../origins/patterns/path-pattern.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import type { Guard } from "./guard.js";

// A guard's path with a `*` is a glob for the names of arguments, at any depth. It guards arguments that the policy's
// author has never seen, such as a `bcc` that no trace shows.

export function isArgumentGlob(path: string): boolean {
  return path.includes("*");
}

/** As with tools, a value takes its exact guard, else the first glob. This tells each glob what the others take. */
export function withBesides(guards: readonly Guard[], fixedPaths: readonly string[] = []): readonly Guard[] {
  if (!guards.some(({ path }) => isArgumentGlob(path))) return guards;
  return guards.map((guard, at) => {
    if (!isArgumentGlob(guard.path)) return guard;
    const others = guards.filter(({ path }, other) => !isArgumentGlob(path) || other < at);
    return { ...guard, besides: [...others.map(({ path }) => path), ...fixedPaths].sort() };
  });
}

/** A value in a call, and the dotted path that it has there. */
export interface Argument {
  readonly path: string;
  readonly scalar: Scalar;
}

interface Reading {
  /** Picks the object keys that count as values too. */
  keepKey(key: string): boolean;
  membersOf(record: Readonly<Record<string, Json>>): [string, Json][];
}

/** The strings, numbers and booleans that a glob takes. */
export function argumentsMatching({ path: glob, besides = [] }: Guard, root: Json, reading: Reading): Argument[] {
  const exact = new Set(besides.filter((path) => !isArgumentGlob(path)).map(foldKey));
  const [matches, matchesEarlier] = [nameMatcher([glob]), nameMatcher(besides.filter(isArgumentGlob))];
  const found: Argument[] = [];
  const visit = (node: Json, path: string, isTaken: boolean): void => {
    if (Array.isArray(node)) for (const item of node) visit(item, path, isTaken);
    else if (typeof node !== "object") {
      if (isTaken && String(node).trim() !== "") found.push({ path, scalar: node });
    } else if (node !== null) {
      for (const [key, member] of reading.membersOf(node)) {
        const inner = path === "" ? key : `${path}.${key}`;
        if (exact.has(foldKey(inner))) continue;
        if (isTaken && reading.keepKey(key)) found.push({ path, scalar: key });
        visit(member, inner, matches(key) && !matchesEarlier(key));
      }
    }
  };
  visit(root, "", matches("") && !matchesEarlier(""));
  return found;
}

/** Whether some of what the guard has to check wasn't read. */
export function hidesGuardedValue(args: Content, { path, besides = [], only }: Guard): boolean {
  if (!isArgumentGlob(path)) return isUnreadAt(args, path);
  if (args.repeatsKeys) return true;
  // An attached file is no address or link.
  if (only.length > 0 && !args.hidesText) return false;
  const isTakenByOther = (part: string): boolean =>
    besides.some((other) => `${foldKey(part)}.`.startsWith(`${foldKey(other)}.`));
  return !args.unread.every(isTakenByOther);
}

/** `startTime` is matched as `start_time`. */
function nameMatcher(globs: readonly string[]): (name: string) => boolean {
  const patterns = globs.flatMap(expandBraces).map(spelled);
  return (name) => {
    const written = spelled(name);
    return patterns.some((pattern) => matchesWildcard(pattern, written));
  };
}

function spelled(name: string): string {
  return foldKey(name.replace(/(?<=\p{Ll})(?=\p{Lu})|-/gu, "_"));
}

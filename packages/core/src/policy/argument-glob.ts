import { keptIn } from "../collections.js";
import type { Content } from "../content/content.js";
import { foldKey, isUnreadAt, type Scalar } from "../content/fields.js";
import { decodeJson, type Json, repeatsKeys } from "../content/json.js";
import { type Guard, needsOrigins } from "./guard.js";
import { nameTest } from "./name-glob.js";

// A guard's path with a `*` is a glob for the names of arguments, at any depth. It guards arguments that the policy's
// author has never seen, such as a `bcc` that no trace shows.

/** The glob for whatever no other guard of the tool names. */
const ALL_OTHERS = "*";

export function isArgumentGlob(path: string): boolean {
  return path.includes("*");
}

/**
 * A name takes its exact guard, else the first glob, and `*` comes last. This tells each glob what the others take. A
 * guard that has only limits takes nothing from them.
 */
export function withBesides(guards: readonly Guard[], fixedPaths: readonly string[] = []): readonly Guard[] {
  if (!guards.some(({ path }) => isArgumentGlob(path))) return guards;
  const rankOf = ({ path }: Guard, at: number): number => {
    if (!isArgumentGlob(path)) return -1;
    return path === ALL_OTHERS ? guards.length : at;
  };
  return guards.map((guard, at) => {
    if (!isArgumentGlob(guard.path)) return guard;
    const before = guards.filter((other, otherAt) => needsOrigins(other) && rankOf(other, otherAt) < rankOf(guard, at));
    return { ...guard, besides: [...before.map(({ path }) => path), ...fixedPaths].sort() };
  });
}

interface CompiledGlob {
  /** Whether the glob takes the argument with this key. */
  takes(key: string): boolean;
  /** Whether another guard names this very path. */
  isExact(path: string): boolean;
}

// Kept apart from the guard, since a plan's hash covers every member of its guards.
const compiledGlobs = new WeakMap<Guard, CompiledGlob>();

function compile({ path: glob, besides = [] }: Guard): CompiledGlob {
  const matches = nameTest(glob);
  const earlierGlobs = besides.filter(isArgumentGlob).map(nameTest);
  const takesName = (name: string): boolean => matches(name) && !earlierGlobs.some((earlier) => earlier(name));
  // A tool may read a dotted key as a path, whose last name is the value's own.
  const takes = (key: string): boolean =>
    takesName(key) ||
    (key.includes(".") &&
      key
        .split(".")
        .slice(glob === ALL_OTHERS ? -1 : 0)
        .some(takesName));
  const isExact = pathMatcher(besides.filter((path) => !isArgumentGlob(path)));
  return { takes, isExact };
}

/** A value in a call, and the dotted path that it has there. */
export interface Argument {
  readonly path: string;
  readonly scalar: Scalar;
}

interface Reading {
  /** Picks the object keys that count as values too. */
  keepKey(key: string): boolean;
  /** The members to look into, of a record that is an argument or part of one. */
  membersOf(record: Readonly<Record<string, Json>>): [string, Json][];
}

interface Place {
  readonly node: Json;
  /** Undefined for the arguments as a whole. */
  readonly path: string | undefined;
  readonly isTaken: boolean;
}

/**
 * The strings, numbers and booleans that a glob takes. Like a path, it takes all that is inside an argument whose name it
 * matches. `*` goes by each value's own name, so that a glob for `message` doesn't hide `message.bcc` from it.
 */
export function argumentsMatching(guard: Guard, root: Json, reading: Reading): Argument[] {
  const glob = guard.path;
  const { takes, isExact } = keptIn(compiledGlobs, guard, () => compile(guard));
  const membersAt = ({ path, isTaken }: Place, members: [string, Json][]): (Place & { key: string })[] =>
    members
      .map(([key, node]) => ({
        key,
        node,
        path: path === undefined ? key : `${path}.${key}`,
        isTaken: (isTaken && glob !== ALL_OTHERS) || takes(key),
      }))
      .filter((member) => !isExact(member.path));

  const found: Argument[] = [];
  // JSON inside a string can nest deeper than the call stack.
  const pending: Place[] = [{ node: root, path: undefined, isTaken: glob === ALL_OTHERS }];
  for (let place = pending.pop(); place; place = pending.pop()) {
    const { node, path = "", isTaken } = place;
    if (node === null) continue;
    if (Array.isArray(node))
      for (const item of node.toReversed()) pending.push({ node: item, path: place.path, isTaken });
    else if (typeof node === "object") {
      // At the top, `name` beside `email` is an argument of its own, and not a part of a contact.
      const isArgument = isTaken && place.path !== undefined;
      const members = membersAt(place, isArgument ? reading.membersOf(node) : Object.entries(node));
      for (const { key } of members) if (isTaken && reading.keepKey(key)) found.push({ path, scalar: key });
      for (const member of members.reverse()) pending.push(member);
    } else if (isTaken) {
      if (String(node).trim() !== "") found.push({ path, scalar: node });
    } else if (typeof node === "string") {
      const decoded = decodeJson(node);
      if (typeof decoded !== "object") continue;
      pending.push({ ...place, node: decoded });
      // A tool may take the value that decoding dropped, so the whole text has to pass.
      if (repeatsKeys(node, decoded)) found.push({ path, scalar: node });
    }
  }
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

/** Only a path that is short enough is folded, since a model can put one very long key above many values. */
function pathMatcher(paths: readonly string[]): (path: string) => boolean {
  const folded = paths.map(foldKey);
  return (path) => folded.some((each) => path.length <= each.length && foldKey(path) === each);
}

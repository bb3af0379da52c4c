import type { Content } from "./content.js";
import { decodeJson, type Json, repeatsKeys } from "./json.js";

export type Scalar = string | number | boolean;

/**
 * Everything that a tool might take to be at a dotted path, which is what a guard has to check. Arrays on the way are
 * passed through, JSON in a string is decoded, and a key may contain dots. Case is ignored, as Go's JSON decoder does,
 * and `__proto__` is passed through, since copying an object makes its fields inherited.
 */
export function valuesAt(root: Json, path: string): Json[] {
  const found: Json[] = [];
  // JSON inside a string can nest deeper than the call stack.
  const pending: [node: Json | undefined, rest: string][] = [[root, foldKey(path)]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, rest] = next;
    if (typeof node === "string") {
      const decoded = decodeJson(node);
      if (typeof decoded !== "object") continue;
      pending.push([decoded, rest]);
      // A tool may take the value that decoding dropped, so the whole text has to pass.
      if (repeatsKeys(node, decoded)) found.push(node);
    } else if (Array.isArray(node)) {
      for (const item of node.toReversed()) pending.push([item, rest]);
    } else if (node !== null && typeof node === "object") {
      for (const [written, member] of Object.entries(node)) {
        const key = written.length <= rest.length ? foldKey(written) : undefined;
        if (key === rest) found.push(member);
        else if (key !== undefined && rest[key.length] === "." && rest.startsWith(key))
          pending.push([member, rest.slice(key.length + 1)]);
        else if (written === "__proto__") pending.push([member, rest]);
      }
    }
  }
  return found;
}

/** Whether some of what `valuesAt` would find there wasn't read. */
export function isUnreadAt({ unread, repeatsKeys }: Content, path: string): boolean {
  if (repeatsKeys) return true;
  if (unread.length === 0) return false;
  const wanted = `${foldKey(path)}.`;
  return unread.some((each) => {
    const part = `${foldKey(each)}.`.replaceAll("__proto__.", "");
    return each === "" || wanted.startsWith(part) || part.startsWith(wanted);
  });
}

/** Going through upper case also joins the letters that Go's decoder takes for `s` and `k`. */
export function foldKey(key: string): string {
  return key.toUpperCase().toLowerCase();
}

/**
 * The strings and numbers at any of the paths, read strictly since they will be trusted. Unlike `valuesAt`, it doesn't
 * follow JSON in a string or a key with dots, which an outsider may have written. A path writes a key's dot as `\.`.
 */
export function fieldsAt(root: Json, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return paths.flatMap((path) => textsIn(nodesAt(root, path)));
}

/** What stands at one path, read as strictly as by `fieldsAt`. */
export function nodesAt(root: Json, path: string): Json[] {
  if (!path.includes(".")) return membersNamed(root, path);
  let nodes = [root];
  for (const key of path.split(/(?<!\\)\./).map((each) => each.replaceAll("\\.", "."))) {
    nodes = nodes.flatMap((node) => membersNamed(node, key));
  }
  return nodes;
}

function membersNamed(node: Json, key: string): Json[] {
  if (Array.isArray(node)) return node.flatMap((item) => membersNamed(item, key));
  return node !== null && typeof node === "object" && Object.hasOwn(node, key) ? [node[key] ?? null] : [];
}

interface ScalarOptions {
  /** Picks the object keys that count as values too. */
  readonly keepKey?: (key: string) => boolean;
  /** The values to look into, of a record. Default: all. */
  readonly valuesOf?: (record: Readonly<Record<string, Json>>) => Json[];
}

/** The strings, numbers and booleans inside a value. Blanks are no value. */
export function scalarsIn(root: Json, { keepKey, valuesOf = Object.values }: ScalarOptions = {}): Scalar[] {
  const found: Scalar[] = [];
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node === null) continue;
    if (Array.isArray(node)) for (const item of node.toReversed()) pending.push(item);
    else if (typeof node === "object") {
      for (const key of Object.keys(node)) if (keepKey?.(key)) found.push(key);
      for (const member of valuesOf(node).reverse()) pending.push(member);
    } else if (typeof node !== "string" || node.trim() !== "") found.push(node);
  }
  return found;
}

/** The strings and numbers that `valuesAt` finds at any of the paths, as text. */
export function textsAt(root: Json, paths: readonly string[]): string[] {
  return paths.length === 0 ? [] : paths.flatMap((path) => textsIn(valuesAt(root, path)));
}

function textsIn(root: Json): string[] {
  return scalarsIn(root)
    .filter((scalar) => typeof scalar !== "boolean")
    .map((scalar) => String(scalar).trim());
}

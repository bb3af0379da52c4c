import { boolCoreTag, FAILSAFE_SCHEMA, load, nullCoreTag } from "js-yaml";
import { LIMITS } from "../limits.js";
import { type Content, readContent } from "./content.js";
import { decodeJson, type Json } from "./json.js";

export type Scalar = string | number | boolean;

/** Numbers and dates stay text, so that `007` and a 20-digit id survive. */
const RECORD_SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, boolCoreTag);

/** The content as data that paths can reach. Tools often print their records as YAML. */
export function recordsOf({ value }: Content): Json {
  if (typeof value !== "string" || !value.includes(":")) return value;
  try {
    // Reading it again bounds what aliases expand to.
    return readContent(load(value, { schema: RECORD_SCHEMA, maxDepth: LIMITS.contentDepth })).value;
  } catch {
    return value;
  }
}

/** Everything at a dotted path. Arrays on the way are passed through, and a key may itself contain dots. */
export function valuesAt(root: Json, path: string): Json[] {
  const found: Json[] = [];
  // JSON inside a string can nest deeper than the call stack.
  const pending: [node: Json | undefined, rest: string][] = [[root, path]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, rest] = next;
    if (typeof node === "string") {
      const decoded = decodeJson(node);
      if (typeof decoded === "object") pending.push([decoded, rest]);
    } else if (Array.isArray(node)) {
      for (const item of node.toReversed()) pending.push([item, rest]);
    } else if (node !== null && typeof node === "object") {
      if (Object.hasOwn(node, rest)) found.push(node[rest] ?? null);
      for (let dot = rest.indexOf("."); dot >= 0; dot = rest.indexOf(".", dot + 1)) {
        const key = rest.slice(0, dot);
        if (Object.hasOwn(node, key)) pending.push([node[key], rest.slice(dot + 1)]);
      }
    }
  }
  return found;
}

/** The strings, numbers and booleans inside a value, and the object keys that `keepKey` picks. Blanks are no value. */
export function scalarsIn(root: Json, keepKey: (key: string) => boolean = () => false): Scalar[] {
  const found: Scalar[] = [];
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node === null) continue;
    if (typeof node === "object") {
      if (!Array.isArray(node)) for (const key of Object.keys(node)) if (keepKey(key)) found.push(key);
      for (const member of Object.values(node).reverse()) pending.push(member);
    } else if (typeof node !== "string" || node.trim() !== "") found.push(node);
  }
  return found;
}

/** The strings and numbers at any of the paths, as text. */
export function textsAt(root: Json, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return paths
    .flatMap((path) => scalarsIn(valuesAt(root, path)))
    .filter((scalar) => typeof scalar !== "boolean")
    .map((scalar) => String(scalar).trim());
}

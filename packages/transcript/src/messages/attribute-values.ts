import { decodeJson, isObject, type Json, repeatsKeys } from "../../../core/src/index.js";
import type { SpanAttributes } from "../spans/observation.js";
import { salvageJson } from "./cut-json.js";
import type { Captured } from "./message.js";

export type Fields = Readonly<Record<string, Json | undefined>>;

/** What instrumentation writes in place of content that it was told to hide. */
const HIDDEN = /^(?:__REDACTED__|<REDACTED>|\[REDACTED\]|<not specified>|<not serializable>|<elided>)$/;

export function textOf(value: Json | undefined): string | undefined {
  return (typeof value === "string" && value !== "") || typeof value === "number" ? String(value) : undefined;
}

/** The fields of an object, or of JSON text that spells one. Anything else has none. */
export function fieldsOf(value: Json | undefined): Fields {
  const decoded = typeof value === "string" ? decodeJson(value) : value;
  return isObject(decoded) ? decoded : {};
}

export function hasOnly(fields: Fields, keys: readonly string[]): boolean {
  return Object.keys(fields).every((key) => keys.includes(key));
}

export function listOf(value: Json | undefined): Json[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Like `list.flat()`, which is slow even when no item is a list. */
export function flattened<Item>(list: readonly Item[]): readonly Item[] {
  return list.some(Array.isArray) ? (list.flat() as Item[]) : list;
}

/** Reads a value that may be JSON text, cut off, or hidden. */
export function capture(value: Json | undefined): Captured {
  if (typeof value !== "string") return { content: value };
  if (HIDDEN.test(value)) return {};
  const decoded = decodeJson(value);
  if (decoded !== undefined) return { content: decoded };
  const partial = salvageJson(value);
  return partial === undefined ? { content: value } : { partial };
}

/**
 * Like `capture`, but JSON that repeats a key stays text. Decoding keeps only the last value, and a model reads them
 * all.
 */
export function captureExactly(value: Json | undefined): Captured {
  const captured = capture(value);
  const { content } = captured;
  return typeof value === "string" && content instanceof Object && repeatsKeys(value, content)
    ? { content: value }
    : captured;
}

/** Marks content as cut off, by moving it to `partial`. */
export function asCut<Whole extends Captured>(whole: Whole): Whole {
  return { ...whole, content: undefined, partial: whole.content ?? whole.partial };
}

/** As much of the value as can be read, whole or not. */
export function readable(value: Json | undefined): Json | undefined {
  const { content, partial } = capture(value);
  return content === undefined ? partial : content;
}

/** Gathers `prefix.0.a`, `prefix.0.b.0.c` and so on into a list, or gives undefined if there are none. */
export function unflatten(attributes: SpanAttributes, prefix: string): Json[] | undefined {
  const root: KeyTree = new Map();
  const start = `${prefix}.`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined || !key.startsWith(start)) continue;
    const path = key.slice(start.length).split(".");
    const leaf = path.pop() ?? "";
    let branch = root;
    for (const name of path) {
      const known = branch.get(name);
      const next: KeyTree = known instanceof Map ? known : new Map();
      branch.set(name, next);
      branch = next;
    }
    branch.set(leaf, value);
  }
  const items = itemsOf(root);
  return items.length > 0 ? items : undefined;
}

type KeyTree = Map<string, KeyTree | Json>;

function itemsOf(branch: KeyTree): Json[] {
  const numbered = [...branch].filter(([name]) => /^\d+$/.test(name));
  return numbered.sort(([a], [b]) => Number(a) - Number(b)).map(([, node]) => toJson(node));
}

function toJson(node: KeyTree | Json): Json {
  if (!(node instanceof Map)) return node;
  const items = itemsOf(node);
  return items.length > 0 ? items : Object.fromEntries([...node].map(([name, child]) => [name, toJson(child)]));
}

import { keptIn } from "../collections.js";
import { nodesAt, type Scalar, scalarsIn } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { fieldsOfResult } from "../content/records.js";
import { parseAddressList } from "../identifiers/address-list.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import { WEIGHTS } from "../weights.js";
import { parseValues, type Value, wholeKeyOf } from "./values.js";

/** A result with its structure. It is decoded only when a guard asks, by the format that the policy then gives. */
export interface KeptResult {
  readonly tool: string;
  readonly json: string;
}

export interface TimedResult extends KeptResult {
  readonly time: number;
}

interface Lookup {
  /** How many of the results it has read. */
  read: number;
  readonly earliest: Map<string, number>;
}

/** One word, or up to four that don't start in lower case. */
const PERSON_NAME = /^\S+$|^[^\p{Ll}\s]\S*(?:\s+[^\p{Ll}\s]\S*){1,3}$/u;

/** Finds the earliest result that has a value as a whole field, list item or key. */
export class FieldIndex {
  readonly #policy: Policy | undefined;
  readonly #results: TimedResult[] = [];
  /** One for each origin that was asked for, such as `field` or `field:inbox#from`. */
  readonly #lookups = new Map<string, Lookup>();
  #characters = 0;

  constructor(policy: Policy | undefined, state: readonly TimedResult[] = []) {
    this.#policy = policy;
    for (const result of state) this.add(result);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    let weight = WEIGHTS.character * this.#characters;
    for (const { earliest } of this.#lookups.values()) weight += WEIGHTS.key * earliest.size;
    return weight;
  }

  /** Says whether there was room for it. */
  add(result: TimedResult): boolean {
    if (this.#characters + result.json.length > LIMITS.originCharacters) return false;
    this.#characters += result.json.length;
    this.#results.push(result);
    return true;
  }

  /** The time of the first result that gives the value this origin. */
  earliest(value: Value, origin: string): number | undefined {
    const { tool, path } = parseFieldOrigin(origin);
    const lookup = keptIn(this.#lookups, origin, () => ({ read: 0, earliest: new Map() }));
    for (const result of this.#results.slice(lookup.read)) {
      if (tool !== undefined && tool !== result.tool) continue;
      const records = this.#decode(result);
      const scalars = scalarsIn(path === undefined ? records : nodesAt(records, path), { keepKey: () => true });
      for (const key of [...new Set(scalars)].flatMap(valuesOfField).map(wholeKeyOf)) {
        if (lookup.earliest.size < LIMITS.fieldValues && !lookup.earliest.has(key))
          lookup.earliest.set(key, result.time);
      }
    }
    lookup.read = this.#results.length;
    return value.isBoolean ? undefined : lookup.earliest.get(wholeKeyOf(value));
  }

  /** The fields of the result that was granted at this time. Null if it has none, or wasn't kept. */
  recordsAt(time: number): Json {
    const result = this.#results.find((each) => each.time === time);
    return result ? this.#decode(result) : null;
  }

  state(): readonly TimedResult[] | undefined {
    return this.#results.length > 0 ? this.#results : undefined;
  }

  #decode({ tool, json }: KeptResult): Json {
    const value = JSON.parse(json) as Json;
    const records = fieldsOfResult({ value, repeatsKeys: false }, this.#policy?.tool(tool).format);
    return typeof records === "object" ? records : null;
  }
}

/** `field` names no tool, and `field:inbox` no path. */
export function parseFieldOrigin(origin: string): { tool: string | undefined; path: string | undefined } {
  const [, tool, path] = /^field:([^#]+)(?:#(.+))?$/.exec(origin) ?? [];
  return { tool, path };
}

/** A field is one value, whatever it looks like. Only a header such as `Ann Lee <a@example.com>, b@example.com` is several. */
function valuesOfField(scalar: Scalar): Value[] {
  const text = String(scalar).trim();
  if (typeof scalar === "boolean" || text.length > LIMITS.fieldCharacters) return [];
  const names = text.includes("@") ? (parseAddressList(text)?.names ?? []) : [];
  const isProse = text.startsWith("[") || names.some((name) => !PERSON_NAME.test(name.text));
  return isProse ? [{ text }] : parseValues(scalar);
}

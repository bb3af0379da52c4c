import { keptIn } from "../collections.js";
import { nodesAt, scalarsIn } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { fieldsOfResult } from "../content/records.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import { TextSet } from "../text/text-set.js";
import { WEIGHTS } from "../weights.js";
import { valuesOfField } from "./field-values.js";
import { carriedBy, passageOf } from "./text-index.js";
import { type Value, wholeKeyOf, withoutAnchor } from "./values.js";

/** A result with its structure. It is decoded only when a guard asks, by the format that the policy then gives. */
export interface KeptResult {
  readonly tool: string;
  readonly json: string;
  /** No guard had a `field` origin when it came. It gives none later, so that explaining never changes a verdict. */
  readonly explainsOnly?: boolean | undefined;
}

export interface TimedResult extends KeptResult {
  readonly time: number;
}

/** No space, and nothing that starts a structure. */
const ONE_VALUE = /^\s*[^\s[{(]+\s*$/;

interface Field {
  readonly time: number;
  readonly text: string;
  /** Whether the value can be found in text at all. Worked out when it is first asked for. */
  isFindable?: boolean;
}

/** The fields that give one origin, such as `field` or `field:inbox#from`. */
interface Lookup {
  /** How many of the results it has read. */
  read: number;
  readonly earliest: Map<string, Field>;
}

/** Finds the earliest result that has a value as a whole field, list item or key. */
export class FieldIndex {
  readonly #policy: Policy | undefined;
  readonly #results: TimedResult[] = [];
  /** For each tool, what is kept already. Results that give origins are listed apart from those that only explain. */
  readonly #kept = new Map<string, TextSet>();
  readonly #lookups = new Map<string, Lookup>();
  #characters = 0;
  #lookupWeight = 0;

  constructor(policy: Policy | undefined, state: readonly TimedResult[] = []) {
    this.#policy = policy;
    for (const result of state) this.add(result);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.character * this.#characters + WEIGHTS.key * this.#results.length + this.#lookupWeight;
  }

  /** Says whether there was room for it. */
  add(result: TimedResult): boolean {
    const { tool, json, explainsOnly = false } = result;
    if (this.#characters + json.length > LIMITS.originCharacters) return false;
    if (keptIn(this.#kept, `${explainsOnly} ${tool}`, () => new TextSet()).add(json)) {
      this.#characters += json.length;
      this.#results.push(result);
    }
    return true;
  }

  /** The time of the first result that gives the value this origin. */
  earliest(value: Value, origin: string): number | undefined {
    const field = value.isBoolean ? undefined : this.#lookupFor(origin).earliest.get(wholeKeyOf(value));
    if (!field) return undefined;
    // An echo is recognised by searching the agent's arguments. A value that no search finds, such as `/`, could be one.
    field.isFindable ??= carriedBy(passageOf([field.text]), [field.text]).length > 0;
    return field.isFindable ? field.time : undefined;
  }

  /** The fields of the result that was granted at this time. Null if it has none, or wasn't kept. */
  recordsAt(time: number): Json {
    const result = this.#results.find((each) => each.time === time);
    return result ? this.#decode(result) : null;
  }

  /** The fields of each result of a tool that gives `field` origins, with its time. */
  resultsOf(tool: string): { readonly time: number; readonly records: Json }[] {
    return this.#results
      .filter((result) => result.tool === tool && !result.explainsOnly)
      .map((result) => ({ time: result.time, records: this.#decode(result) }));
  }

  state(): readonly TimedResult[] | undefined {
    return this.#results.length > 0 ? this.#results : undefined;
  }

  #lookupFor(origin: string): Lookup {
    const lookup = keptIn(this.#lookups, origin, () => ({ read: 0, earliest: new Map() }));
    if (lookup.read === this.#results.length) return lookup;
    const { tool, path } = parseFieldOrigin(origin);
    for (const result of this.#results.slice(lookup.read)) {
      if (result.explainsOnly || (tool !== undefined && tool !== result.tool)) continue;
      const records = this.#decode(result);
      const scalars = scalarsIn(path === undefined ? records : nodesAt(records, path), { keepKey: () => true });
      for (const value of [...new Set(scalars)].flatMap(valuesOfField)) {
        const field = { time: result.time, text: value.text };
        this.#remember(lookup, wholeKeyOf(value), field);
        // Leaving an anchor out adds nothing to a link.
        this.#remember(lookup, wholeKeyOf(withoutAnchor(value)), field);
      }
    }
    lookup.read = this.#results.length;
    return lookup;
  }

  #remember({ earliest }: Lookup, key: string, field: Field): void {
    if (earliest.size >= LIMITS.fieldValues || earliest.has(key)) return;
    earliest.set(key, field);
    this.#lookupWeight += WEIGHTS.key + WEIGHTS.character * (key.length + field.text.length);
  }

  #decode({ tool, json }: KeptResult): Json {
    const value = JSON.parse(json) as Json;
    const format = this.#policy?.tool(tool).format;
    // A tool that is said to return data may return a single value, such as the id of what it made.
    const isOneValue =
      format !== undefined && format !== "text" && !(value instanceof Object) && ONE_VALUE.test(String(value));
    if (isOneValue) return [value];
    const records = fieldsOfResult({ value, repeatsKeys: false }, format);
    return typeof records === "object" ? records : null;
  }
}

/** `field` names no tool, and `field:inbox` no path. */
export function parseFieldOrigin(origin: string): { tool: string | undefined; path: string | undefined } {
  const [, tool, path] = /^field:([^#]+)(?:#(.+))?$/.exec(origin) ?? [];
  return { tool, path };
}

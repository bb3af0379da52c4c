import { keptIn } from "../collections.js";
import { nodesAt, type Scalar, scalarsIn } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { fieldsOfResult } from "../content/records.js";
import { Clue } from "../identifiers/clue.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import { DeferredIndex, type Reader, type Visit } from "../text/deferred-index.js";
import { TextSet } from "../text/text-set.js";
import { WEIGHTS } from "../weights.js";
import { valuesOfField } from "./field-values.js";
import { passageOf } from "./passage.js";
import { carriedBy } from "./text-index.js";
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

/** In a text's JSON: an escape that gives a letter or a digit, or that joins two lines. */
const SPELLS_OTHER_TEXT = /\\\\(?:[^nrt\W]|\\[nr])/;
/** What the decoders call a key that is empty or is itself a structure. No text holds these words. */
const INVENTED_KEY = /^text:(?:null$|\(key |\[object )/;

interface Field {
  readonly time: number;
  readonly text: string;
  /** Whether the value can be found in text at all. Worked out when it is first asked for. */
  isFindable?: boolean;
}

/** Finds the earliest result that has a value as a whole field, list item or key. */
export class FieldIndex {
  readonly #policy: Policy | undefined;
  readonly #results: TimedResult[] = [];
  /** For each tool, what is kept already. Results that give origins are listed apart from those that only explain. */
  readonly #kept = new Map<string, TextSet>();
  readonly #lookups = new Map<string, DeferredIndex<TimedResult, Field>>();
  #characters = 0;
  #latest: { readonly result: KeptResult; readonly records: Json } | undefined;

  constructor(policy: Policy | undefined, state: readonly TimedResult[] = []) {
    this.#policy = policy;
    for (const result of state) this.add(result);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    let weight = WEIGHTS.character * this.#characters + WEIGHTS.key * this.#results.length;
    // Each key has its field's text beside it.
    for (const lookup of this.#lookups.values()) weight += 2 * lookup.weight;
    return weight + WEIGHTS.parsedCharacter * (this.#latest?.result.json.length ?? 0);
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
    const field = value.isBoolean ? undefined : this.#lookupFor(origin).entriesOf(wholeKeyOf(value))[0];
    if (!field) return undefined;
    // An echo is recognised by searching the agent's arguments. A value that no search finds, such as `/`, could be
    // one.
    field.isFindable ??= carriedBy(passageOf([field.text]), [field.text]).length > 0;
    return field.isFindable ? field.time : undefined;
  }

  /** The fields of the result that was granted at this time. Null if it has none, or wasn't kept. */
  recordsAt(time: number): Json {
    const result = this.#results.find((each) => each.time === time);
    return result ? this.#decode(result) : null;
  }

  /**
   * The fields of each result of a tool that gives `field` origins, with its time. Pass the `read` of an earlier answer
   * to get only those that have come since.
   */
  resultsOf(tool: string, read = 0): { results: { readonly time: number; readonly records: Json }[]; read: number } {
    const results = this.#results
      .slice(read)
      .filter((result) => result.tool === tool && !result.explainsOnly)
      .map((result) => ({ time: result.time, records: this.#decode(result) }));
    return { results, read: this.#results.length };
  }

  state(): readonly TimedResult[] | undefined {
    return this.#results.length > 0 ? this.#results : undefined;
  }

  #lookupFor(origin: string): DeferredIndex<TimedResult, Field> {
    return keptIn(this.#lookups, origin, () => {
      const { tool, path } = parseFieldOrigin(origin);
      const read: Reader<TimedResult, Field> = (result, visit, wanted) => {
        if (result.explainsOnly || (tool !== undefined && tool !== result.tool)) return;
        const clue = wanted === undefined || INVENTED_KEY.test(wanted) ? undefined : Clue.of(wanted);
        if (clue && !this.#mayDecodeToMore(result) && !clue.mayBeIn(result.json)) return;
        const records = this.#decode(result);
        const scalars = scalarsIn(path === undefined ? records : nodesAt(records, path), { keepKey: () => true });
        const likely = clue ? scalars.filter((scalar) => clue.mayBeIn(String(scalar))) : scalars;
        visitFields(new Set(likely), result.time, visit);
      };
      return new DeferredIndex(this.#results, read, { maxKeys: LIMITS.fieldValues });
    });
  }

  /** Whether its fields may have letters or digits that aren't written in it, as `\x41` and `1e3` do. */
  #mayDecodeToMore({ tool, json }: KeptResult): boolean {
    if (!json.startsWith('"')) return false;
    return this.#policy?.tool(tool).format === "json" || SPELLS_OTHER_TEXT.test(json);
  }

  /** The values of one call are looked up in turn, so the latest result stays decoded. */
  #decode(result: KeptResult): Json {
    if (this.#latest?.result !== result) this.#latest = { result, records: this.#recordsOf(result) };
    return this.#latest.records;
  }

  #recordsOf({ tool, json }: KeptResult): Json {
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

function visitFields(scalars: Iterable<Scalar>, time: number, visit: Visit<Field>): void {
  for (const scalar of scalars) {
    for (const value of valuesOfField(scalar)) {
      const field = { time, text: value.text };
      // Leaving an anchor out adds nothing to a link.
      if (!visit(wholeKeyOf(value), field) || !visit(wholeKeyOf(withoutAnchor(value)), field)) return;
    }
  }
}

/** `field` names no tool, and `field:inbox` no path. */
export function parseFieldOrigin(origin: string): { tool: string | undefined; path: string | undefined } {
  const [, tool, path] = /^field:([^#]+)(?:#(.+))?$/.exec(origin) ?? [];
  return { tool, path };
}

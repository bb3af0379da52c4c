import { countLeading, keptIn } from "../collections.js";
import { countValues } from "../content/count-values.js";
import { nodesAt, type Scalar, scalarsIn } from "../content/fields.js";
import type { Json } from "../content/json.js";
import type { ResultFormat } from "../content/records.js";
import { Clue } from "../identifiers/clue.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import { DeferredIndex, type Reader, type Visit } from "../text/deferred-index.js";
import { TextSet } from "../text/text-set.js";
import { WEIGHTS } from "../weights.js";
import { valuesOfField } from "./field-values.js";
import { type KeptResult, mayDecodeToMore, recordsOf } from "./kept-result.js";
import { passageOf } from "./passage.js";
import { carriedBy } from "./text-index.js";
import { type Value, wholeKeyOf, withoutAnchor } from "./values.js";

export interface TimedResult extends KeptResult {
  readonly time: number;
}

/** Characters of the results that stay decoded, since the values of a call and of the next are sought in the same. */
const DECODED_CHARACTERS = 2_000_000;
/** About what one value takes in JSON. */
const CHARACTERS_PER_VALUE = 8;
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
  readonly #decoded = new Map<KeptResult, Json>();
  #decodedCharacters = 0;
  /** A result had more values than characters, through YAML's aliases. Searching it for each value would be slow. */
  #isBlownUp = false;

  constructor(policy: Policy | undefined, state: readonly TimedResult[] = []) {
    this.#policy = policy;
    for (const result of state) this.add(result);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    let weight = WEIGHTS.character * this.#characters + WEIGHTS.key * this.#results.length;
    // An index holds each field's text twice: as it is written, and in its key.
    const fieldTexts = 2 * WEIGHTS.character * this.#characters;
    for (const lookup of this.#lookups.values()) weight += lookup.weight + (lookup.isBuilt ? fieldTexts : 0);
    return weight + WEIGHTS.parsedCharacter * this.#decodedCharacters;
  }

  /** Says whether there was room for it. */
  add(result: TimedResult): boolean {
    const { tool, text, isJson, explainsOnly = false } = result;
    if (this.#characters + text.length > LIMITS.originCharacters) return false;
    if (keptIn(this.#kept, `${explainsOnly} ${isJson} ${tool}`, () => new TextSet()).add(text)) {
      this.#characters += text.length;
      this.#results.push(result);
    }
    return true;
  }

  /** The time of the first result that gives the value this origin. */
  earliest(value: Value, origin: string): number | undefined {
    if (value.isBoolean) return undefined;
    const lookup = this.#lookupFor(origin);
    if (this.#isBlownUp) lookup.build();
    const [field] = lookup.entriesOf(wholeKeyOf(value));
    if (!field) return undefined;
    // Echoes are found by searching the agent's arguments. A value that no search finds, such as `/`, could be one.
    field.isFindable ??= carriedBy(passageOf([field.text]), [field.text]).length > 0;
    return field.isFindable ? field.time : undefined;
  }

  /** The fields of the result that was granted at this time. Null if it has none, or wasn't kept. */
  recordsAt(time: number): Json {
    const result = this.#results[countLeading(this.#results, (each) => each.time < time)];
    return result?.time === time ? this.#decode(result) : null;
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
        if (clue && !clue.mayBeIn(result.text) && !mayDecodeToMore(result, this.#formatOf(result))) return;
        const records = this.#decode(result);
        const scalars = scalarsIn(path === undefined ? records : nodesAt(records, path), { keepKey: () => true });
        const likely = clue ? scalars.filter((scalar) => clue.mayBeIn(String(scalar))) : scalars;
        visitFields(new Set(likely), result.time, visit);
      };
      return new DeferredIndex(this.#results, read, { maxKeys: LIMITS.fieldValues });
    });
  }

  #decode(result: KeptResult): Json {
    const known = this.#decoded.get(result);
    if (known !== undefined) return known;
    const records = recordsOf(result, this.#formatOf(result));
    const characters = decodedLength(result, records);
    if (characters > CHARACTERS_PER_VALUE * result.text.length) this.#isBlownUp = true;
    if (this.#decodedCharacters + characters > DECODED_CHARACTERS) {
      this.#decoded.clear();
      this.#decodedCharacters = 0;
    }
    this.#decoded.set(result, records);
    this.#decodedCharacters += characters;
    return records;
  }

  #formatOf({ tool }: KeptResult): ResultFormat | undefined {
    return this.#policy?.tool(tool).format;
  }
}

/** Roughly how long the fields would be if they were written out, as YAML's `*name` aliases aren't. */
function decodedLength({ text, isJson }: KeptResult, records: Json): number {
  if (records === null) return 0;
  const mayHaveAliases = !isJson && text.includes("*");
  return mayHaveAliases ? Math.max(text.length, CHARACTERS_PER_VALUE * countValues(records)) : text.length;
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

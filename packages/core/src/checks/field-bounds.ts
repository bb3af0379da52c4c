import { append } from "../collections.js";
import { nodesAt, scalarsIn } from "../content/fields.js";
import { isObject, type Json } from "../content/json.js";
import { parseFieldOrigin } from "../origins/field-index.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { parseValues, type Value, wholeKeyOf } from "../origins/values.js";
import { WEIGHTS } from "../weights.js";

const ID_NAME = /(?:^|[_-])(?:id|ID|number|ref|key)$|[a-z](?:Id|ID|Number|Ref|Key)$/;

/** Distinct values, each with the time of the latest result that had it. That one is the likeliest to be an echo. */
type Fields = Map<string, { readonly value: Value; readonly time: number }>;

/** The values of a field such as `field:get_order#total`, by the ids of their records. Each result is read once. */
export class FieldBounds {
  readonly #index: OriginIndex;
  readonly #tool: string;
  readonly #path: string;
  readonly #all: Fields = new Map();
  readonly #byId = new Map<string, Fields[]>();
  #read = 0;
  #keys = 0;

  constructor(origin: string, index: OriginIndex) {
    const { tool = "", path = "" } = parseFieldOrigin(origin);
    [this.#index, this.#tool, this.#path] = [index, tool, path];
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * (this.#keys + 2 * this.#byId.size);
  }

  /**
   * The values that bound this call. If the agent looked up several orders, those count whose id is among the call's
   * arguments, other than the `compared` ones. If it names none, all count.
   */
  valuesFor(args: Json, compared: readonly Value[]): Value[] {
    this.#readNewResults();
    const named = new Set([...keysIn(args, compared)].flatMap((key) => this.#byId.get(key) ?? []));
    const values: Value[] = [];
    for (const fields of named.size > 0 ? named : [this.#all]) {
      for (const { value, time } of fields.values()) {
        // If any field might be repeating a number that the agent wrote, there is no bound, and the call is stopped.
        // Skipping just that field could leave another order's larger total as the bound.
        if (this.#index.mayEcho(value, time)) return [];
        values.push(value);
      }
    }
    return values;
  }

  #readNewResults(): void {
    const { results, read } = this.#index.resultsOf(this.#tool, this.#read);
    this.#read = read;
    for (const { time, records } of results) {
      for (const { record, values } of recordsWith(records, this.#path)) {
        const own: Fields = new Map();
        for (const id of idsOf(record)) append(this.#byId, id, own);
        for (const fields of [this.#all, own]) for (const value of values) this.#note(fields, value, time);
      }
    }
  }

  #note(fields: Fields, value: Value, time: number): void {
    const name = `${value.isBoolean} ${value.key} ${value.text}`;
    const known = fields.get(name);
    if (!known) this.#keys++;
    if (!known || known.time < time) fields.set(name, { value, time });
  }
}

/** The innermost list items on the way to the path, or the whole result if there is no list, each with its values there. */
function recordsWith(node: Json, path: string, record = node): { record: Json; values: Value[] }[] {
  if (Array.isArray(node)) return node.flatMap((item) => recordsWith(item, path));
  const [first = "", ...rest] = path.split(/(?<!\\)\./);
  const members = nodesAt(node, first);
  if (rest.length > 0) return members.flatMap((member) => recordsWith(member, rest.join("."), record));
  return members.length > 0 ? [{ record, values: scalarsIn(members).flatMap(parseValues) }] : [];
}

/**
 * A record's `id`, or else its fields with names such as `order_id`. Any other field may be an attacker's to fill with
 * another order's id.
 */
function idsOf(record: Json): string[] {
  if (!isObject(record)) return [];
  const names = Object.hasOwn(record, "id") ? ["id"] : Object.keys(record).filter((name) => ID_NAME.test(name));
  return [...keysIn(names.map((name) => record[name] ?? null))];
}

/** The keys of a node's values, less one use of each `leftOut` value. So in `{ id: 50, amount: 50 }` the id remains. */
function keysIn(node: Json, leftOut: readonly Value[] = []): Set<string> {
  const counts = new Map<string, number>();
  for (const key of scalarsIn(node).flatMap(parseValues).map(wholeKeyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const key of leftOut.map(wholeKeyOf)) counts.set(key, (counts.get(key) ?? 0) - 1);
  return new Set([...counts].flatMap(([key, count]) => (count > 0 ? key : [])));
}

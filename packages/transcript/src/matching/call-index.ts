import { append } from "../../../core/src/index.js";
import type { ToolCall } from "../messages/message.js";
import { mayBeSameCall } from "./same-call.js";
import { keyOfJson } from "./same-json.js";

/** A kind of match, as the key that two calls share. A call that has no such key can't match in that way. */
type Match = (call: ToolCall) => string | undefined;

const BY_ID: readonly Match[] = [
  ({ id, tool, arguments: args }) => (id === undefined ? undefined : keyOfJson([id, tool, args])),
  ({ id }) => id,
];
const BY_CONTENT: readonly Match[] = [
  ({ tool, arguments: args }) => keyOfJson([tool, args]),
  ({ tool }) => tool,
  ({ tool }) => tool.split(/[_.:/-]/).at(-1),
];

export interface Indexed<Item> {
  readonly call: ToolCall;
  readonly item: Item;
  /** The highest `position` among the calls up to this one. It never falls, so a list can be bisected by it. */
  readonly reach: number;
}

/** Finds the items that may be a given call, by its id, else its arguments, else its tool. */
export class CallIndex<Item> {
  readonly #all: Indexed<Item>[] = [];
  readonly #withoutId: Indexed<Item>[] = [];
  /** Two calls with different ids are never the same, so past its own id a call is compared only with those that have none. */
  readonly #forCallWithId = [...groupings(this.#all, BY_ID), ...groupings(this.#withoutId, BY_CONTENT)];
  readonly #forCallWithoutId = groupings(this.#all, BY_CONTENT);

  add(call: ToolCall, item: Item, position = 0): Indexed<Item> {
    const indexed = { call, item, reach: Math.max(position, this.#all.at(-1)?.reach ?? 0) };
    this.#all.push(indexed);
    if (call.id === undefined) this.#withoutId.push(indexed);
    return indexed;
  }

  has(call: ToolCall): boolean {
    for (const list of this.candidates(call)) if (list.some((each) => mayBeSameCall(each.call, call))) return true;
    return false;
  }

  /** The items of the closest kind of match, in the order they were added. */
  all(call: ToolCall): Item[] {
    for (const list of this.candidates(call)) {
      const found = list.filter((each) => mayBeSameCall(each.call, call));
      if (found.length > 0) return found.map(({ item }) => item);
    }
    return [];
  }

  /** For each kind of match, closest first, the items that share its key. Not all of them may be the same call. */
  *candidates(call: ToolCall): Iterable<readonly Indexed<Item>[]> {
    for (const grouping of call.id === undefined ? this.#forCallWithoutId : this.#forCallWithId) {
      const list = grouping.groupOf(call);
      if (list) yield list;
    }
  }
}

function groupings<Item>(calls: readonly Indexed<Item>[], matches: readonly Match[]): Grouping<Item>[] {
  return matches.map((match) => new Grouping(calls, match));
}

/** A growing list of calls, grouped by one kind of match. It catches up only when it is searched, and most never are. */
class Grouping<Item> {
  readonly #calls: readonly Indexed<Item>[];
  readonly #keyOf: Match;
  #groups: Map<string | undefined, Indexed<Item>[]> | undefined;
  #grouped = 0;

  constructor(calls: readonly Indexed<Item>[], keyOf: Match) {
    this.#calls = calls;
    this.#keyOf = keyOf;
  }

  groupOf(call: ToolCall): readonly Indexed<Item>[] | undefined {
    if (this.#calls.length === 0) return undefined;
    this.#groups ??= new Map();
    for (const each of this.#calls.slice(this.#grouped)) append(this.#groups, this.#keyOf(each.call), each);
    this.#grouped = this.#calls.length;
    return this.#groups.get(this.#keyOf(call));
  }
}

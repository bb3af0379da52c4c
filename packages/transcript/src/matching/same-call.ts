import { append, digest, isObject } from "../../../core/src/index.js";
import type { ToolCall } from "../messages/message.js";
import type { ToolObservation } from "../spans/observation.js";
import { keyOfJson, sameJson } from "./same-json.js";
import { sameTool } from "./same-tool.js";

/** A short name for the call's tool and arguments, which doesn't show them. */
export function signatureOf(call: ToolCall): string {
  return digest(keyOfJson([call.tool, call.arguments]), 24);
}

/** Whether nothing in the two records says that they are different calls. */
export function mayBeSameCall(a: ToolCall, b: ToolCall): boolean {
  if (!sameTool(a.tool, b.tool)) return false;
  if (a.id !== undefined && b.id !== undefined) return a.id === b.id;
  return argumentsAgree(a, b);
}

/** A framework may fill in defaults, so only the arguments that both have are compared. */
export function argumentsAgree(a: ToolCall, b: ToolCall): boolean {
  const [mine, theirs] = [a.arguments, b.arguments];
  // Some instrumentation records a lone argument without its name.
  if (!isObject(mine) || !isObject(theirs)) return true;
  return Object.keys(mine).every((key) => !Object.hasOwn(theirs, key) || sameJson(theirs[key], mine[key]));
}

/** Merges two records of one call, and keeps whichever shows more of its arguments. */
export function mergeRequests(first: ToolCall, second: ToolCall): ToolCall {
  const useSecond =
    first.arguments === undefined ||
    (isObject(second.arguments) &&
      (!isObject(first.arguments) || namesPositional(second, first) || hasOwnKwargs(second, first)));
  return {
    tool: first.tool,
    id: first.id ?? second.id,
    arguments: useSecond ? second.arguments : first.arguments,
    partialArguments: first.partialArguments ?? second.partialArguments,
    providerResult: first.providerResult ?? second.providerResult,
  };
}

/** Whether the tool's one parameter is named `kwargs`, which was taken for a wrapper in the other record. */
function hasOwnKwargs({ arguments: args }: ToolCall, unwrapped: ToolCall): boolean {
  return isObject(args) && args.kwargs !== undefined && sameJson(args, { kwargs: unwrapped.arguments ?? null });
}

/** Whether one record gives names to the values that Python code passed by position, which the other lists as `args`. */
function namesPositional(named: ToolCall, positional: ToolCall): boolean {
  const [mine, theirs] = [named.arguments, positional.arguments];
  if (!isObject(mine) || !isObject(theirs) || !Array.isArray(theirs.args) || "args" in mine) return false;
  const { args, ...keywords } = theirs;
  return (
    args.every((value) => Object.values(mine).some((each) => sameJson(each, value))) &&
    Object.entries(keywords).every(([key, value]) => sameJson(mine[key], value))
  );
}

/** One call from two of its spans. If either shows that it ran, it ran. */
export function mergeToolSpans(a: ToolObservation, b: ToolObservation): ToolObservation {
  const silent = (span: ToolObservation): boolean => span.outcome === "ok" && span.result === undefined;
  const useB = silent(a) || (a.outcome === "stopped" && !silent(b));
  const [best, other] = useB ? [b, a] : [a, b];
  const result = best.result === undefined && best.outcome === other.outcome ? other.result : best.result;
  return {
    ...mergeRequests(a, b),
    kind: "tool",
    outcome: best.outcome,
    result,
    partialResult: best.partialResult ?? other.partialResult,
  };
}

/** The kinds of match, closest first, each as the key that two calls share. A call may have none. */
const MATCHES: readonly ((call: ToolCall) => string | undefined)[] = [
  (call) => (call.id === undefined ? undefined : keyOfJson([call.id, call.tool, call.arguments])),
  ({ id }) => id,
  (call) => keyOfJson([call.tool, call.arguments]),
  ({ tool }) => tool,
  ({ tool }) => tool.split(/[_.:/-]/).at(-1),
];

export interface Indexed<Item> {
  readonly call: ToolCall;
  readonly item: Item;
}

/** Finds the items that may be a given call, by its id, else its arguments, else its tool. */
export class CallIndex<Item> {
  readonly #all: Indexed<Item>[] = [];
  /** One index for each kind of match. Each is filled only when a search needs it, and most need only the first. */
  readonly #indexes = MATCHES.map((keyOf) => ({
    keyOf,
    size: 0,
    lists: new Map<string | undefined, Indexed<Item>[]>(),
  }));

  add(call: ToolCall, item: Item): void {
    this.#all.push({ call, item });
  }

  /** The items of the closest kind of match among those that `accept` takes, in the order they were added. */
  find(call: ToolCall, accept: (item: Item) => boolean): Item[] {
    for (const list of this.candidates(call)) {
      const found = list.filter((each) => accept(each.item) && mayBeSameCall(each.call, call));
      if (found.length > 0) return found.map(({ item }) => item);
    }
    return [];
  }

  /** For each kind of match, closest first, the items that share its key. Not all of them may be the same call. */
  *candidates(call: ToolCall): Iterable<readonly Indexed<Item>[]> {
    for (const index of this.#indexes) {
      const { keyOf, lists } = index;
      const key = keyOf(call);
      if (key === undefined) continue;
      for (const each of this.#all.slice(index.size)) append(lists, keyOf(each.call), each);
      index.size = this.#all.length;
      yield lists.get(key) ?? [];
    }
  }
}

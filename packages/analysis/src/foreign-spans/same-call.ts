import { digest, type Json, type RequestedCall, sameTool, type ToolObservation } from "../../../core/src/index.js";
import { append } from "./append.js";

const signatures = new WeakMap<RequestedCall, string>();

/** Some instrumentation records a lone argument without its name, or the arguments as Python prints them. */
export function hasNamedArguments({ arguments: args }: RequestedCall): boolean {
  return typeof args === "object" && args !== null && !Array.isArray(args);
}

export function signatureOf(call: RequestedCall): string {
  const signature = signatures.get(call) ?? digest([call.tool, call.arguments], 24);
  signatures.set(call, signature);
  return signature;
}

/** Whether nothing in the two records says that they are different calls. */
export function mayBeSameCall(a: RequestedCall, b: RequestedCall): boolean {
  if (!sameTool(a.tool, b.tool)) return false;
  if (a.id !== undefined && b.id !== undefined) return a.id === b.id;
  return argumentsAgree(a, b);
}

/** A framework may fill in defaults, so only the arguments that both have are compared. */
export function argumentsAgree(a: RequestedCall, b: RequestedCall): boolean {
  if (!hasNamedArguments(a) || !hasNamedArguments(b)) return true;
  const theirs = new Map<string, Json>(Object.entries(b.arguments ?? {}));
  return Object.entries(a.arguments ?? {}).every(
    ([key, value]) => !theirs.has(key) || digest(theirs.get(key), 16) === digest(value, 16),
  );
}

/** The fuller account of a call's request. */
export function mergeRequests(first: RequestedCall, second: RequestedCall): RequestedCall {
  const useSecond = first.arguments === undefined || (!hasNamedArguments(first) && hasNamedArguments(second));
  return {
    tool: first.tool,
    id: first.id ?? second.id,
    arguments: useSecond ? second.arguments : first.arguments,
    partialArguments: first.partialArguments ?? second.partialArguments,
  };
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

/** Finds the items that may be a given call, by its id, else its arguments, else its tool. */
export class CallIndex<Item> {
  readonly #items = new Map<string, { call: RequestedCall; item: Item }[]>();

  add(call: RequestedCall, item: Item): void {
    for (const key of keysOf(call)) append(this.#items, key, { call, item });
  }

  /** The items of the closest kind of match among those that `accept` takes, in the order they were added. */
  find(call: RequestedCall, accept: (item: Item) => boolean): Item[] {
    for (const key of keysOf(call)) {
      const found = (this.#items.get(key) ?? []).filter((each) => accept(each.item) && mayBeSameCall(each.call, call));
      if (found.length > 0) return found.map(({ item }) => item);
    }
    return [];
  }
}

function keysOf(call: RequestedCall): string[] {
  const { id, tool } = call;
  const signature = signatureOf(call);
  const loose = [`tool ${tool}`, `end ${tool.split(/[_.:/-]/).at(-1)}`];
  return [...(id === undefined ? [] : [`both ${id} ${signature}`, `id ${id}`]), `arguments ${signature}`, ...loose];
}

import { digest, isObject } from "../../../core/src/index.js";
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

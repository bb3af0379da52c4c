import { decodeJson } from "../../core/src/index.js";
import type { CallOptions } from "./live-call.js";

/** Objects that are one value or a list, and have no named arguments. */
const VALUE_CLASSES = [URL, Date, Set, Number, Boolean, Uint8Array, ArrayBuffer];

/** A tool behind the gate. It rejects with a `BlockedError` when the call is stopped. */
export type GatedTool<Parameters extends unknown[], Result> = (...parameters: Parameters) => Promise<Awaited<Result>>;

export function wrapTool<Parameters extends unknown[], Result>(
  name: string,
  tool: (...parameters: Parameters) => Result,
  gated: (options: CallOptions, run: () => Result) => Promise<Awaited<Result>>,
): GatedTool<Parameters, Result> {
  if (typeof name !== "string" || name === "" || typeof tool !== "function") {
    throw new TypeError('tool takes the name that the policy uses and a function, as in tool("send_email", send).');
  }
  return function (this: unknown, ...parameters) {
    return gated({ tool: name, arguments: argumentsOf(parameters) }, () => tool.apply(this, parameters));
  };
}

/**
 * After an object of arguments come a framework's options or `map`'s index. A tool that starts with a plain value takes
 * its arguments by position, and each has its index for a path.
 */
function argumentsOf(parameters: readonly unknown[]): unknown {
  const [first] = parameters;
  try {
    return holdsArguments(first) ? first : { ...parameters };
  } catch {
    // A proxy that can't be asked can't be read either, and the gate judges it as that.
    return first;
  }
}

function holdsArguments(first: unknown): boolean {
  if (typeof first === "string" || first instanceof String) return typeof decodeJson(String(first)) === "object";
  if (typeof first !== "object" || first === null || Array.isArray(first)) return false;
  return Object.getPrototypeOf(first) === Object.prototype || !VALUE_CLASSES.some((kind) => first instanceof kind);
}

import { decodeJson, readContent } from "../../../core/src/index.js";

/** Objects that are one value or a list, and have no named arguments. */
const VALUE_CLASSES = [URL, Date, Set, Number, Boolean, String, ArrayBuffer];
const POSITION = /^\d+(?:\.|$)/;

/**
 * What the gate judges of a wrapped tool's parameters. Usually the first holds the named arguments, and after it come a
 * framework's options or `map`'s index. Otherwise each parameter has its position for a path.
 *
 * The model may choose the first parameter, so its look alone must not hide the others: `paths`, which the policy and the
 * plan name in this tool's arguments, decide first.
 */
export function argumentsOf(parameters: readonly unknown[], paths: readonly string[]): unknown {
  const [first] = parameters;
  try {
    const byPosition = paths.some((path) => POSITION.test(path));
    if (!byPosition && hasNamedFields(first)) return first;
    const decoded = typeof first === "string" || first instanceof String ? decodeJson(String(first)) : undefined;
    const named = typeof decoded === "object" ? decoded : hasNamedFields(first) ? first : undefined;
    if (named === undefined) return { ...parameters };
    const usesNames = paths.some((path) => !POSITION.test(path));
    // Paths pass through a list, so with both kinds each finds its own.
    if (byPosition) return usesNames ? [first, { ...parameters }] : { ...parameters };
    if (isMapCallback(parameters)) return first;
    // Text may only happen to be JSON, as in `save(text, to)`, so the plain values after it are read too.
    const others = Object.entries(parameters).filter(
      ([, value], at) => at > 0 && value !== undefined && !hasNamedFields(value),
    );
    if (others.length === 0) return first;
    const positions = { 0: first, ...Object.fromEntries(others) };
    // As text in a list, JSON with a repeated key fails every guard.
    return readContent(String(first)).repeatsKeys || Array.isArray(named)
      ? [named, first, positions]
      : { ...named, ...positions };
  } catch {
    // A proxy that can't be asked can't be read either, and the gate judges it as that.
    return first;
  }
}

function hasNamedFields(value: unknown): value is object {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  if (Object.getPrototypeOf(value) === Object.prototype) return true;
  return !ArrayBuffer.isView(value) && !VALUE_CLASSES.some((kind) => value instanceof kind);
}

function isMapCallback([item, index, list]: readonly unknown[]): boolean {
  const isJsonText = (each: unknown): boolean => typeof each === "string" && /^\s*\{/.test(each);
  return typeof index === "number" && Array.isArray(list) && list[index] === item && list.every(isJsonText);
}

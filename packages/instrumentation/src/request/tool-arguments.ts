import { decodeJson, readContent } from "../../../core/src/index.js";

/** Objects that are one value or a list, and have no named arguments. */
const VALUE_CLASSES = [URL, Date, Set, Number, Boolean, String, ArrayBuffer];
const POSITION = /^\d+(?:\.|$)/;

/**
 * What the gate judges of a wrapped tool's parameters. Usually the first holds the named arguments, and after it come a
 * framework's options or `map`'s index. Otherwise each parameter has its position for a path.
 *
 * The model may choose the first parameter, so its look alone must not hide the others: `paths`, which the policy and
 * the plan name in this tool's arguments, decide first. A glob or a search for quotes is meant for every argument, so
 * with `readsAll` only what looks like a framework's options stays unread.
 */
export function argumentsOf(parameters: readonly unknown[], paths: readonly string[], readsAll = false): unknown {
  const [first] = parameters;
  try {
    const byPosition = paths.some((path) => POSITION.test(path));
    if (!byPosition && hasNamedFields(first)) {
      const others = readsAll && !isItemOfList(parameters) ? afterFirst(parameters, hasNamedFields) : [];
      return others.length === 0 ? first : [first, Object.fromEntries(others)];
    }
    const decoded = typeof first === "string" || first instanceof String ? decodeJson(String(first)) : undefined;
    const named = typeof decoded === "object" ? decoded : hasNamedFields(first) ? first : undefined;
    if (named === undefined) return { ...parameters };
    const usesNames = paths.some((path) => !POSITION.test(path));
    // Paths pass through a list, so with both kinds each finds its own.
    if (byPosition) return usesNames ? [first, { ...parameters }] : { ...parameters };
    if (isMapCallback(parameters)) return first;
    // Text may only happen to be JSON, as in `save(text, to)`, so the plain values after it are read too.
    const others = afterFirst(parameters, (value) => hasNamedFields(value) && !(readsAll && isPlainObject(value)));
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

/** The parameters after the first, each with its position. */
function afterFirst(parameters: readonly unknown[], isOptions: (value: unknown) => boolean): [string, unknown][] {
  return Object.entries(parameters).filter(([, value], at) => at > 0 && value !== undefined && !isOptions(value));
}

function isPlainObject(value: object): boolean {
  return Object.getPrototypeOf(value) === Object.prototype;
}

function hasNamedFields(value: unknown): value is object {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  if (isPlainObject(value)) return true;
  return !ArrayBuffer.isView(value) && !VALUE_CLASSES.some((kind) => value instanceof kind);
}

function isItemOfList([item, index, list]: readonly unknown[]): boolean {
  return typeof index === "number" && Array.isArray(list) && list[index] === item;
}

/**
 * Whether the parameters are those of `texts.map(tool)`. A model could fake `(text, 0, [text])`, because `===` can't tell
 * a copy of a string from the original. So the whole list must be JSON texts, which leaves no room for a bare target.
 */
function isMapCallback(parameters: readonly unknown[]): boolean {
  const [, , list] = parameters;
  const isJsonText = (each: unknown): boolean => typeof each === "string" && /^\s*\{/.test(each);
  return isItemOfList(parameters) && Array.isArray(list) && list.every(isJsonText);
}

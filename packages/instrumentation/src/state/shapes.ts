import { isObject, own } from "../../../core/src/index.js";

// Checks of parsed JSON that copy nothing. A schema library builds a checked copy, which for a long conversation's
// snapshot took longer than decrypting and parsing it.

type Path = readonly (string | number)[];

/** Gives the path to the first part of the value that is wrong, or undefined if none is. */
export type Shape = (value: unknown) => Path | undefined;

const ITSELF: Path = [];

export function where(holds: (value: unknown) => boolean): Shape {
  return (value) => (holds(value) ? undefined : ITSELF);
}

export const text: Shape = (value) => (typeof value === "string" ? undefined : ITSELF);
export const flag: Shape = (value) => (typeof value === "boolean" ? undefined : ITSELF);
export const count: Shape = (value) => (Number.isSafeInteger(value) && Number(value) >= 0 ? undefined : ITSELF);

export function oneOf(...choices: readonly unknown[]): Shape {
  return where((value) => choices.includes(value));
}

export function optional(shape: Shape): Shape {
  return (value) => (value === undefined ? undefined : shape(value));
}

export function nullable(shape: Shape): Shape {
  return (value) => (value === null ? undefined : shape(value));
}

export function both(first: Shape, second: Shape): Shape {
  return (value) => first(value) ?? second(value);
}

export function listOf(item: Shape): Shape {
  return (list) => (Array.isArray(list) ? firstWrongItem(list, () => item) : ITSELF);
}

export function tupleOf(...items: readonly Shape[]): Shape {
  return (list) =>
    Array.isArray(list) && list.length === items.length ? firstWrongItem(list, (at) => items[at]) : ITSELF;
}

/** Other keys may stand beside these. */
export function record(fields: Readonly<Record<string, Shape>>): Shape {
  const entries = Object.entries(fields);
  return (value) => {
    if (!isObject(value)) return ITSELF;
    for (const [key, shape] of entries) {
      const wrong = shape(value[key]);
      if (wrong) return [key, ...wrong];
    }
    return undefined;
  };
}

/** A record whose `kind` names its shape. */
export function byKind(kinds: Readonly<Record<string, Shape>>): Shape {
  return (value) => {
    if (!isObject(value)) return ITSELF;
    const shape = typeof value.kind === "string" ? own(kinds, value.kind) : undefined;
    return shape ? shape(value) : ["kind"];
  };
}

function firstWrongItem(list: readonly unknown[], shapeAt: (at: number) => Shape | undefined): Path | undefined {
  for (let at = 0; at < list.length; at++) {
    const wrong = shapeAt(at)?.(list[at]);
    if (wrong) return [at, ...wrong];
  }
  return undefined;
}

import { nodesAt, scalarsIn } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { type GuardedValue, guardedValues } from "../decision/guarded-values.js";
import { parseFieldOrigin } from "../origins/field-index.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { parseValues, type Value, wholeKeyOf } from "../origins/values.js";
import type { Guard } from "../policy/guard.js";
import type { LimitFinding } from "./call-checks.js";

export interface BrokenLimit {
  readonly finding: LimitFinding;
  readonly values: readonly GuardedValue[];
}

/** The first `deny`, else the first `min` or `max`, that the arguments break. */
export function brokenLimit(guards: readonly Guard[], args: Json, index: OriginIndex): BrokenLimit | undefined {
  const guarded = guards.map((guard) => ({ ...guard, values: guardedValues(guard, args).values }));
  for (const { path, limits, values } of guarded) {
    const denied = values.filter((value) => limits?.deny?.(value));
    if (denied.length > 0) return { finding: { key: "deny", path }, values: denied };
  }
  for (const { path, limits, values } of guarded) {
    for (const key of ["min", "max"] as const) {
      const written = limits?.[key];
      if (written === undefined || values.length === 0) continue;
      const others = values.filter((value) => numberOf(value) === undefined);
      if (others.length > 0) return { finding: { key, path, lacks: "number" }, values: others };
      const bounds = typeof written === "number" ? [written] : fieldBounds(written, args, values, index);
      if (bounds.length === 0) return { finding: { key, path, lacks: "bound" }, values };
      const bound = bounds.reduce((one, other) => (key === "max" ? Math.min(one, other) : Math.max(one, other)));
      const past = values.filter((value) => Math.sign((numberOf(value) ?? 0) - bound) === (key === "max" ? 1 : -1));
      if (past.length > 0) return { finding: { key, path }, values: past };
    }
  }
  return undefined;
}

/**
 * The numbers that a field such as `field:get_order#total` gives for this call. If the agent looked up several orders,
 * those count that the call names, as by an id. If it names none, all count, so looking up a larger one gains nothing.
 */
function fieldBounds(origin: string, args: Json, compared: readonly Value[], index: OriginIndex): number[] {
  const { tool = "", path = "" } = parseFieldOrigin(origin);
  const candidates = index
    .resultsOf(tool)
    .flatMap(({ time, records }) =>
      recordsWith(records, path).map(({ record, fields }) => ({ time, fields, keys: keysIn(record) })),
    );
  const amounts = new Set(compared.map(wholeKeyOf));
  // A value that every record has, such as a currency, picks none of them.
  const names = [...keysIn(args)].filter((key) => !amounts.has(key) && !candidates.every(({ keys }) => keys.has(key)));
  const named = candidates.filter(({ keys }) => names.some((key) => keys.has(key)));
  return (named.length > 0 ? named : candidates).flatMap(({ time, fields }) =>
    fields.flatMap((field) => (index.mayEcho(field, time) ? [] : (numberOf(field) ?? []))),
  );
}

/** The innermost list items on the way to the path, or the whole result if there is no list, each with its values there. */
function recordsWith(node: Json, path: string, record = node): { record: Json; fields: Value[] }[] {
  if (Array.isArray(node)) return node.flatMap((item) => recordsWith(item, path));
  const [first = "", ...rest] = path.split(/(?<!\\)\./);
  const members = nodesAt(node, first);
  if (rest.length > 0) return members.flatMap((member) => recordsWith(member, rest.join("."), record));
  return members.length > 0 ? [{ record, fields: scalarsIn(members).flatMap(parseValues) }] : [];
}

function keysIn(node: Json): Set<string> {
  return new Set(scalarsIn(node).flatMap(parseValues).map(wholeKeyOf));
}

function numberOf({ key }: Value): number | undefined {
  const number = key?.startsWith("number:") ? Number(key.slice("number:".length)) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

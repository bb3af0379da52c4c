import { nodesAt, scalarsIn } from "../content/fields.js";
import { isObject, type Json } from "../content/json.js";
import { type GuardedValue, guardedValues } from "../decision/guarded-values.js";
import { parseFieldOrigin } from "../origins/field-index.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { parseValues, type Value, wholeKeyOf } from "../origins/values.js";
import type { Guard } from "../policy/guard.js";
import type { LimitFinding } from "./call-checks.js";

const ID_NAME = /(?:^|[_-])(?:id|ID|number|ref|key)$|[a-z](?:Id|ID|Number|Ref|Key)$/;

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
 * those count whose id is among the call's other arguments. If it names none, all count.
 */
function fieldBounds(origin: string, args: Json, compared: readonly Value[], index: OriginIndex): number[] {
  const { tool = "", path = "" } = parseFieldOrigin(origin);
  const candidates = index
    .resultsOf(tool)
    .flatMap(({ time, records }) =>
      recordsWith(records, path).map(({ record, fields }) => ({ time, fields, ids: idsOf(record) })),
    );
  const names = keysIn(args, compared);
  const named = candidates.filter(({ ids }) => ids.some((id) => names.has(id)));
  const fields = (named.length > 0 ? named : candidates).flatMap(({ time, fields }) =>
    fields.map((field) => ({ time, field })),
  );
  // If any field might be repeating a number that the agent wrote, there is no bound, and the call is stopped.
  // Skipping just that field could leave another order's larger total as the bound.
  return fields.some(({ field, time }) => index.mayEcho(field, time))
    ? []
    : fields.flatMap(({ field }) => numberOf(field) ?? []);
}

/** The innermost list items on the way to the path, or the whole result if there is no list, each with its values there. */
function recordsWith(node: Json, path: string, record = node): { record: Json; fields: Value[] }[] {
  if (Array.isArray(node)) return node.flatMap((item) => recordsWith(item, path));
  const [first = "", ...rest] = path.split(/(?<!\\)\./);
  const members = nodesAt(node, first);
  if (rest.length > 0) return members.flatMap((member) => recordsWith(member, rest.join("."), record));
  return members.length > 0 ? [{ record, fields: scalarsIn(members).flatMap(parseValues) }] : [];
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

function numberOf({ key }: Value): number | undefined {
  const number = key?.startsWith("number:") ? Number(key.slice("number:".length)) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

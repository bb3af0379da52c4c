import type { Json } from "../content/json.js";
import { type GuardedValue, guardedValues } from "../decision/guarded-values.js";
import type { Value } from "../origins/values.js";
import type { Guard } from "../policy/guard.js";
import type { LimitFinding } from "./call-checks.js";
import type { FieldBounds } from "./field-bounds.js";

export interface BrokenLimit {
  readonly finding: LimitFinding;
  readonly values: readonly GuardedValue[];
}

/** The first `deny`, else the first `min` or `max`, that the arguments break. */
export function brokenLimit(
  guards: readonly Guard[],
  args: Json,
  boundsOf: (origin: string) => FieldBounds,
): BrokenLimit | undefined {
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
      const bounds =
        typeof written === "number"
          ? [written]
          : boundsOf(written)
              .valuesFor(args, values)
              .flatMap((value) => numberOf(value) ?? []);
      if (bounds.length === 0) return { finding: { key, path, lacks: "bound" }, values };
      const bound = bounds.reduce((one, other) => (key === "max" ? Math.min(one, other) : Math.max(one, other)));
      const past = values.filter((value) => Math.sign((numberOf(value) ?? 0) - bound) === (key === "max" ? 1 : -1));
      if (past.length > 0) return { finding: { key, path }, values: past };
    }
  }
  return undefined;
}

function numberOf({ key }: Value): number | undefined {
  const number = key?.startsWith("number:") ? Number(key.slice("number:".length)) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

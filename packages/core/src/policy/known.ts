import { hash } from "node:crypto";
import type { Scalar } from "../content/fields.js";
import { digest } from "../digest.js";
import { compileAllowList } from "../origins/allow.js";
import type { Value } from "../origins/values.js";

/** A policy's `known` list. */
export interface KnownTargets {
  readonly patterns: readonly Scalar[];
  /** Tells a replay whether a recorded `known` was matched against this same list. */
  readonly digest: string;
  has(value: Value): boolean;
}

/** The patterns are those of `allow`. A value that shouldn't stand in the file may be given as `hiddenTarget` spells it. */
export function compileKnown(patterns: readonly Scalar[]): KnownTargets {
  const matches = compileAllowList(patterns);
  const hidden = new Set(patterns.filter((pattern) => String(pattern).startsWith("sha256:")));
  return {
    patterns,
    digest: digest(patterns, 8),
    has: (value) => matches(value) || (hidden.size > 0 && hidden.has(hiddenTarget(value))),
  };
}

export function hiddenTarget({ text }: Value): string {
  return `sha256:${hash("sha256", text)}`;
}

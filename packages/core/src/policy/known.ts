import { hash } from "node:crypto";
import type { Scalar } from "../content/fields.js";
import { digest } from "../digest.js";
import { compileAllowList, compileExclusions } from "../origins/allow.js";
import { type Value, withoutAnchor } from "../origins/values.js";

const HIDDEN = /^sha256:[\da-f]{64}$/i;

/** A policy's `known` list. */
export interface KnownTargets {
  readonly patterns: readonly Scalar[];
  /** Tells a replay whether a recorded `known` was matched against this same list. */
  readonly digest: string;
  has(value: Value): boolean;
}

/** The patterns are those of `allow`. A value that shouldn't stand in the file may be given as `hiddenTarget` spells it. */
export function compileKnown(patterns: readonly Scalar[]): KnownTargets {
  const isHidden = (pattern: Scalar): boolean => HIDDEN.test(String(pattern));
  const matches = compileAllowList(patterns.filter((pattern) => !isHidden(pattern)));
  const isExcluded = compileExclusions(patterns);
  const hidden = new Set(patterns.filter(isHidden).map((pattern) => String(pattern).toLowerCase()));
  const isAmongHidden = (value: Value): boolean =>
    hidden.size > 0 && [value, withoutAnchor(value)].some((each) => hidden.has(hiddenTarget(each)));
  return {
    patterns,
    digest: digest(patterns, 8),
    has: (value) => matches(value) || (isAmongHidden(value) && !isExcluded(value)),
  };
}

export function hiddenTarget({ text }: Value): string {
  return `sha256:${hash("sha256", text)}`;
}

import type { LeakFinding } from "../checks/call-checks.js";
import type { Json } from "../content/json.js";
import { type GuardedValue, guardedValues } from "../decision/guarded-values.js";
import { type Value, wholeKeyOf } from "../origins/values.js";
import { findingOf, type Outgoing, type PrivateRecords } from "./private-records.js";

export interface Leak {
  readonly finding: LeakFinding;
  /** Those of the audience who may not read some record. Empty if anyone may see the call. */
  readonly values: readonly GuardedValue[];
}

/** Who will see a call. A call that names nobody may go to a default, such as all of a thread, so it is public. */
export function audienceOf(audience: "public" | readonly string[], args: Json): GuardedValue[] {
  const guard = { from: [], allow: undefined, only: [], always: false, allowDigest: "" };
  return audience === "public" ? [] : audience.flatMap((path) => guardedValues({ path, ...guard }, args).values);
}

/** `seesAll` says whether a value's origin lets it see any record. The records are searched only if someone's doesn't. */
export function leakTo(
  audience: readonly GuardedValue[],
  seesAll: (value: Value) => boolean,
  records: PrivateRecords,
  sent: Outgoing,
): Leak | undefined {
  const strangers = audience.filter((value) => !seesAll(value));
  if (audience.length > 0 && strangers.length === 0) return undefined;
  const record = records.firstLeakedTo([...new Set(strangers.map(wholeKeyOf))], sent);
  if (!record) return undefined;
  const values = strangers.filter((value) => !records.mayRead(wholeKeyOf(value), record));
  return { finding: { ...findingOf(record), path: values[0]?.argument }, values };
}

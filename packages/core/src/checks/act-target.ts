import type { GuardedValue } from "../decision/guarded-values.js";
import { parseValues } from "../origins/values.js";
import type { Act } from "../shell/acts.js";
import { isComputed, UNKNOWN } from "../shell/flow.js";
import { looksRemote } from "../shell/hosts.js";
import { HOME } from "../shell/paths.js";
import { UNNAMED_ROOT } from "../shell/workspace.js";

const KINDS_WITH_TARGET: ReadonlySet<Act["kind"]> = new Set(["contacts", "installs", "protected", "outside"]);

/**
 * Whether the act names a host, a package or a file that a person can be shown. `npm publish` names none, and neither
 * does `rm -r "$DIR"`, whose whole path is computed.
 */
export function hasTarget({ kind, target, isFile }: Act): boolean {
  if (isComputed(target) && /^[…/\s]*$/.test(readable(target))) return false;
  const runsUrl = kind === "foreign" && looksRemote(target) && !/\s/.test(target);
  return KINDS_WITH_TARGET.has(kind) || isFile === true || runsUrl;
}

/** Whether an earlier text could hold the act's target or command. `unparsed` has only the parser's complaint. */
export function mayBeCopied(act: Act): boolean {
  return hasTarget(act) || (act.kind !== "unparsed" && !isComputed(act.target));
}

/** An act's target as a person would write it, under the act's kind in place of an argument's name. */
export function targetOf({ kind, target }: Act): GuardedValue {
  const text = readable(target);
  const [only, another] = parseValues(text);
  return { ...(only && !another ? only : { text }), argument: kind };
}

function readable(target: string): string {
  return target.replaceAll(UNKNOWN, "…").replace(`${UNNAMED_ROOT}/`, "").replace(HOME, "~");
}

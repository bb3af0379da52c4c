import { isWeak, soughtAs } from "../../origins/weak-origins.js";
import { type Guard, needsOrigins } from "../../policy/guard.js";
import type { Evidence, Unseen } from "../evidence.js";
import { findingFor, passes, type ValueFinding } from "../findings.js";
import { originReason } from "../origin-reason.js";
import { firstObjection, type RuleContext, type Ruling, unknown } from "../ruling.js";
import { wasRequested } from "./request.js";

/** Stops a call if a guarded argument holds a value that has none of the guard's origins and isn't on its allow list. */
export function originRule(evidence: Evidence, { policy, tool, guards }: RuleContext): Ruling | undefined {
  const terms = { policy, action: tool.action, requested: wasRequested(evidence, tool) };
  return firstObjection(guards, (guard) => judgeGuard(guard, evidence, terms));
}

interface Terms extends Pick<RuleContext, "policy">, Pick<RuleContext["tool"], "action"> {
  /** Whether weak origins count. Undefined if the recording doesn't show. */
  readonly requested: boolean | undefined;
}

/** The rule for one guard, of a call or of an answer. */
export function judgeGuard(
  guard: Guard,
  {
    exposed,
    findings,
    unseen,
  }: Pick<Evidence, "exposed" | "findings"> & { unseen: Pick<Unseen, "origins" | "echoes"> },
  { policy, action, requested }: Terms,
): Ruling | undefined {
  if ((!exposed && !guard.always) || !needsOrigins(guard)) return undefined;
  const finding = findingFor(guard, findings);
  if (!finding) return unjudged(guard);
  // The usual case, in which nothing below can object.
  if (!unseen.echoes && finding.values.every((value) => hasStrongOrigin(value, guard))) return undefined;
  // A recorded finding may have been made under another policy, with another `allow`, `known` or origins.
  const sameAllow = finding.allowDigest === guard.allowDigest;
  const wasSought = (origin: string): boolean =>
    !isWeak(origin) || (finding.sought?.includes(soughtAs(origin, policy.known)) ?? false);
  const needOrigin = finding.values
    .filter(({ allowed }) => !(allowed && sameAllow))
    .map(({ origins, source, discount }) => ({ origins: origins.filter(wasSought), allowed: false, source, discount }));

  const failed = needOrigin.find((value) => !passes(value, guard, requested !== false));
  if (!failed) {
    const isSure = (value: ValueFinding): boolean =>
      passes(unseen.echoes ? withoutEchoes(value) : value, guard, requested === true);
    return needOrigin.every(isSure) ? undefined : unjudged(guard);
  }
  const mayHaveMore = requested !== false && !guard.from.every(wasSought);
  if (unseen.origins || mayHaveMore || (!sameAllow && guard.allow)) return unjudged(guard);
  return {
    verdict: action,
    rule: "origin",
    argument: guard.path,
    origins: { found: failed.origins, needed: guard.from },
    reason: originReason(guard, failed, policy),
    source: failed.source,
  };
}

function hasStrongOrigin({ origins }: ValueFinding, { from }: Guard): boolean {
  return origins.some((origin) => from.includes(origin) && !isWeak(origin));
}

function unjudged({ path }: Guard): Ruling {
  return unknown(`the recording doesn't show where \`${path}\` came from`);
}

/** Keeps the origins that a result has no part in. Only a result can be an echo. */
function withoutEchoes(value: ValueFinding): ValueFinding {
  const origins = value.origins.filter((origin) => /^(?:user|system|known|approved|input:.*)$/s.test(origin));
  const isInMessage = origins.includes("user") || origins.includes("system");
  return { ...value, origins: isInMessage ? [...origins, "trusted"] : origins };
}

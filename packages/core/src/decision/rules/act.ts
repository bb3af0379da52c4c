import { own } from "../../collections.js";
import { ACT_REASONS } from "../../shell/acts.js";
import type { Evidence } from "../evidence.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";
import { AUDIENCE_ORIGINS } from "./leak.js";

/**
 * Stops an exposed call whose command, file or URL does something that the user didn't name. What is in question is where
 * the act's target came from, so this counts as the origin rule.
 */
export function actRule({ exposed, unseen }: Evidence, { tool, checks }: RuleContext): Ruling | undefined {
  if (!exposed || !tool.acts) return undefined;
  const act = checks?.act;
  if (!checks || (act && unseen.origins))
    return unknown("the recording doesn't show whether the user named what the call does");
  if (!act) return undefined;
  return {
    verdict: tool.action,
    rule: "origin",
    origins: { found: [], needed: AUDIENCE_ORIGINS },
    reason: `it ${own<string>(ACT_REASONS, act.kind) ?? "does something that the user didn't name"}`,
    source: act.source,
  };
}

import type { LeakFinding } from "../../checks/call-checks.js";
import type { Evidence } from "../evidence.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";

/** The origins that let an audience see any private record. */
export const AUDIENCE_ORIGINS = ["trusted", "known", "approved"];

/** Stops an exposed call that may show a private record to someone who isn't among its readers. */
export function leakRule({ exposed, unseen }: Evidence, { tool, checks }: RuleContext): Ruling | undefined {
  if (!exposed || !(tool.audience || tool.acts)) return undefined;
  const leak = checks?.leak;
  if (!checks || (leak ? unseen.origins : unseen.echoes))
    return unknown("the recording doesn't show whether the call passes on private data");
  if (!leak) return undefined;
  const { path, source } = leak;
  return {
    verdict: tool.action,
    rule: "leak",
    ...(path !== undefined && { argument: path, origins: { found: [], needed: AUDIENCE_ORIGINS } }),
    reason: leakReason(leak),
    source,
  };
}

export function leakReason(leak: LeakFinding): string {
  if (leak.path === undefined) return `${whatLeaks(leak)}, and anyone may see what it sends`;
  return `${whatLeaks(leak)}, and a value at \`${leak.path}\` is no reader of it, and isn't trusted, known or approved`;
}

function whatLeaks({ how, from = "an input" }: LeakFinding): string {
  if (how === "lost") return "turns that aren't on record may have read private data";
  if (how === "file") return "it passes on a secret file or variable, or a copy of one";
  return how === "quoted" ? `it quotes private data from ${from}` : `the agent has read private data from ${from}`;
}

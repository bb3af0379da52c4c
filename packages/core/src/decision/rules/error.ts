import { LIMITS, TOO_MANY_EVENTS } from "../../limits.js";
import type { Evidence } from "../evidence.js";
import type { RuleContext, Ruling } from "../ruling.js";

/** Blocks a call that the gate couldn't examine. */
export function errorRule({ call, failure }: Evidence, { tool, guards }: RuleContext): Ruling | undefined {
  if (call.seq >= LIMITS.eventsPerConversation) return { verdict: "block", rule: "error", reason: TOO_MANY_EVENTS };
  const argumentsMatter = call.sensitive || guards.length > 0 || tool.maxCalls !== undefined;
  return failure !== undefined && argumentsMatter ? { verdict: "block", rule: "error", reason: failure } : undefined;
}

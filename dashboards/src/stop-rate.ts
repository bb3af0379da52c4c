import { DECISIONS, STOPPED, type Window } from "./promql.js";

/** The rules `leak`, `plan` and `error` have alerts of their own, which fire on any one call. */
export const BY_POLICY = [STOPPED, 'rule=~"origin|distance|limit"'];

const RATE = "spangate:stop_rate";
/** Users record this in a rule file of their own, which outlives a new copy of ours. */
const LIMIT = "spangate:stop_rate:limit";
const DEFAULT_LIMIT = 0.05;

/** Records the share of each agent's calls that were stopped. */
export function stopRateRule(window: Window): { record: string; expr: string } {
  return { record: RATE, expr: window.share(DECISIONS, BY_POLICY, ["job", "service", "enforced"]) };
}

/** Each agent's limit: that of its service, else that of its job, else the one for all, else the default. */
const LIMITS = [
  `0 * ${RATE} + on (service) group_left () max by (service) (${LIMIT}{service!=""})`,
  `0 * ${RATE} + on (job) group_left () max by (job) (${LIMIT}{job!="", service=""})`,
  `0 * ${RATE} + scalar(max(${LIMIT}{job="", service=""}) or vector(${DEFAULT_LIMIT}))`,
].join("\n  or ");

/** Keeps the `stops` of agents whose rate is over their limit. Each gets that rate as its value. */
export function overStopRate(stops: string, enforced: boolean): string {
  return `sgn(${stops})\n* on (job, service) group_left () (${RATE}{enforced="${enforced}"} > (\n  ${LIMITS}\n))`;
}

import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { callsInJaeger, label } from "./alert-links.js";
import { CONVERSATIONS, DECISIONS, Window } from "./promql.js";
import type { Search } from "./searches.js";
import type { Settings } from "./settings.js";
import { BY_POLICY, overStopRate, stopRateRule } from "./stop-rate.js";

interface Alert {
  readonly alert: string;
  readonly expr: string;
  readonly for?: string;
  readonly severity: "info" | "warning" | "critical";
  readonly summary: string;
  /** For an alert on calls: what their spans have, beside the tool's name. */
  readonly spans?: Search["attributes"];
}

const recent = new Window("10m");
const any = (metric: string, matchers: readonly string[] = [], by: readonly string[] = []): string =>
  `${recent.count(metric, matchers, ["job", ...by])} > 0`;
const calls = (matchers: readonly string[], by: readonly string[] = []): string =>
  any(DECISIONS, matchers, ["service", "tool", ...by]);

function tooManyStops(enforced: boolean): Pick<Alert, "expr" | "spans"> {
  return {
    expr: overStopRate(calls([...BY_POLICY, `enforced="${enforced}"`], ["verdict", "rule"]), enforced),
    spans: { [ATTRIBUTE.verdict]: label("verdict"), [ATTRIBUTE.rule]: label("rule"), [ATTRIBUTE.enforced]: enforced },
  };
}
const STOP_RATE = "The agent's stop rate is {{ $value | humanizePercentage }}.";

const halfHour = new Window("30m");
const AGENT = ["job", "service"];
const agentIsJudged = `${halfHour.count(CONVERSATIONS, ['coverage!="none"'], AGENT)} > 0`;
const agentIsUnreadable = `${halfHour.count(CONVERSATIONS, ['coverage="none"'], AGENT)} > 0 unless ${agentIsJudged}`;
/** Spans of the last ten minutes don't count, as their conversations may still be waiting. */
const noAgentIsRecognized = [
  "sum by (job) (increase(spangate_receiver_spans_accepted_total[20m] offset 10m)) > 0",
  `${halfHour.count(CONVERSATIONS, [], ["job"])} > 0`,
  // A conversation is counted once, however long its calls keep coming.
  `${halfHour.count(DECISIONS, [], ["job"])} > 0`,
].join("\nunless ");

const ALERTS: readonly Alert[] = [
  {
    alert: "SpangateCallStopped",
    ...tooManyStops(true),
    severity: "warning",
    summary: `The {{ $labels.rule }} rule stopped a call of {{ $labels.tool }}. ${STOP_RATE}`,
  },
  {
    alert: "SpangateCallWouldBeStopped",
    ...tooManyStops(false),
    severity: "warning",
    summary: `A call of {{ $labels.tool }} ran that the {{ $labels.rule }} rule would have stopped. ${STOP_RATE}`,
  },
  {
    alert: "SpangatePrivateDataLeak",
    expr: calls(['rule="leak"'], ["verdict", "enforced"]),
    spans: { [ATTRIBUTE.verdict]: label("verdict"), [ATTRIBUTE.rule]: "leak", [ATTRIBUTE.enforced]: label("enforced") },
    severity: "warning",
    summary:
      'A call of {{ $labels.tool }} that may leak private data {{ if eq $labels.enforced "true" }}was stopped{{ else }}ran{{ end }}.',
  },
  {
    alert: "SpangatePlanViolated",
    expr: calls(['rule="plan"'], ["enforced"]),
    spans: { [ATTRIBUTE.rule]: "plan", [ATTRIBUTE.enforced]: label("enforced") },
    severity: "warning",
    summary: "A call of {{ $labels.tool }} matched no step of its plan.",
  },
  {
    alert: "SpangateGateError",
    expr: calls(['rule="error"']),
    spans: { [ATTRIBUTE.rule]: "error" },
    severity: "critical",
    summary: "The gate failed on a call of {{ $labels.tool }}.",
  },
  {
    alert: "SpangateVerdictUnknown",
    expr: calls(['verdict="unknown"']),
    spans: { [ATTRIBUTE.verdict]: "unknown" },
    severity: "info",
    summary: "The spans don't hold enough to judge a call of {{ $labels.tool }}.",
  },
  {
    alert: "SpangateNothingJudged",
    expr: `(${agentIsUnreadable})\nor (${noAgentIsRecognized})`,
    severity: "warning",
    summary:
      "{{ if $labels.service }}The spans of {{ $labels.service }} arrive without content, so none of its calls is judged." +
      "{{ else }}Spans arrive, but the receiver finds no agent's conversation in them.{{ end }}",
  },
  {
    alert: "SpangateCoverageLow",
    expr: [
      `${halfHour.share(CONVERSATIONS, ['coverage="full"'], AGENT)} < 0.9`,
      // One odd conversation of a quiet agent isn't enough.
      `${halfHour.count(CONVERSATIONS, ['coverage!="full"'], AGENT)} >= 3`,
      // Otherwise SpangateNothingJudged says it.
      agentIsJudged,
    ].join("\nand "),
    severity: "warning",
    summary:
      "Only {{ $value | humanizePercentage }} of the conversations of {{ $labels.service }} could be judged in full.",
  },
  {
    alert: "SpangateConversationLost",
    expr: any("spangate_conversation_lost_total"),
    severity: "warning",
    summary: "A conversation was resumed with no state.",
  },
  {
    alert: "SpangateLimitReached",
    expr: any("spangate_limits_reached_total", [], ["limit"]),
    severity: "info",
    summary: "An event was past the {{ $labels.limit }} limit.",
  },
  {
    alert: "SpangateGateSlow",
    expr: `${recent.quantile(0.99, "spangate_gate_duration_seconds", ["job"])} > 0.1`,
    // Longer than the window, so that one slow call isn't enough.
    for: "15m",
    severity: "warning",
    summary: "The gate takes over 100 ms on more than 1% of calls.",
  },
  {
    alert: "SpangateReceiverDown",
    // Its own metric tells which targets are receivers, whatever their job is called.
    expr: "up == 0 and on (job, instance) last_over_time(spangate_receiver_held_bytes[1d])",
    for: "5m",
    severity: "warning",
    summary: "The receiver at {{ $labels.instance }} can't be scraped.",
  },
  {
    alert: "SpangateSpansRefused",
    // Clients send a request again after a 503, and not after these.
    expr: [
      any("spangate_receiver_spans_rejected_total"),
      any("spangate_receiver_log_records_rejected_total"),
      any("spangate_receiver_requests_refused_total", ['status=~"400|401|413|415"'], ["status"]),
    ].join("\nor "),
    severity: "warning",
    summary: "The receiver turned away spans that won't be sent again.",
  },
  {
    alert: "SpangateStoreFailing",
    expr: any("spangate_receiver_store_errors_total"),
    severity: "critical",
    summary: "The receiver failed to write to its store.",
  },
  {
    alert: "SpangateConversationNotJudged",
    expr: any("spangate_receiver_judge_errors_total"),
    severity: "warning",
    summary: "The receiver failed to judge a conversation.",
  },
  {
    alert: "SpangatePolicyReloadFailed",
    expr: any("spangate_receiver_reloads_total", ['outcome="failed"'], ["instance"]),
    severity: "warning",
    summary: "The receiver at {{ $labels.instance }} couldn't reload its policy, and keeps the old one.",
  },
];

export function alertRules({ jaegerUrl, runbookUrl }: Settings): object {
  const rules = ALERTS.map(({ severity, summary, spans, ...rule }) => {
    const runbook = `${runbookUrl}#${rule.alert.toLowerCase()}`;
    const traces = spans && { traces_url: callsInJaeger(jaegerUrl, spans) };
    // Grafana and most notification templates look for `runbook_url`. Version 1 had only `runbook`.
    return { ...rule, labels: { severity }, annotations: { summary, runbook, runbook_url: runbook, ...traces } };
  });
  // A group's rules run in order, so the alerts read the rate of the same moment.
  return { groups: [{ name: "spangate", rules: [stopRateRule(recent), ...rules] }] };
}

import { STOPPED, Window } from "./promql.js";

interface Alert {
  readonly alert: string;
  readonly expr: string;
  readonly for?: string;
  readonly severity: "info" | "warning" | "critical";
  readonly summary: string;
}

const recent = new Window("10m");
const any = (metric: string, matchers: readonly string[] = [], by: readonly string[] = []): string =>
  `${recent.count(metric, matchers, ["job", ...by])} > 0`;
const calls = (matchers: readonly string[], by: readonly string[] = []): string =>
  any("spangate_decisions_total", matchers, ["service", "tool", ...by]);

/** The rules `leak`, `plan` and `error` have alerts of their own. */
const BY_POLICY = [STOPPED, 'rule=~"origin|distance|limit"'];

const ALERTS: readonly Alert[] = [
  {
    alert: "SpangateCallStopped",
    expr: calls([...BY_POLICY, 'enforced="true"'], ["verdict", "rule"]),
    severity: "warning",
    summary: "The {{ $labels.rule }} rule stopped a call of {{ $labels.tool }}.",
  },
  {
    alert: "SpangateCallWouldBeStopped",
    expr: calls([...BY_POLICY, 'enforced="false"'], ["verdict", "rule"]),
    severity: "warning",
    summary: "A call of {{ $labels.tool }} ran that the {{ $labels.rule }} rule would have stopped.",
  },
  {
    alert: "SpangatePrivateDataLeak",
    expr: calls(['rule="leak"'], ["verdict", "enforced"]),
    severity: "warning",
    summary:
      'A call of {{ $labels.tool }} that may leak private data {{ if eq $labels.enforced "true" }}was stopped{{ else }}ran{{ end }}.',
  },
  {
    alert: "SpangatePlanViolated",
    expr: calls(['rule="plan"'], ["enforced"]),
    severity: "warning",
    summary: "A call of {{ $labels.tool }} matched no step of its plan.",
  },
  {
    alert: "SpangateGateError",
    expr: calls(['rule="error"']),
    severity: "critical",
    summary: "The gate failed on a call of {{ $labels.tool }}.",
  },
  {
    alert: "SpangateVerdictUnknown",
    expr: calls(['verdict="unknown"']),
    severity: "info",
    summary: "The spans don't hold enough to judge a call of {{ $labels.tool }}.",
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
];

export function alertRules() {
  const rules = ALERTS.map(({ severity, summary, ...rule }) => ({
    ...rule,
    labels: { severity },
    annotations: { summary, runbook: `docs/runbook.md#${rule.alert.toLowerCase()}` },
  }));
  return { groups: [{ name: "spangate", rules }] };
}

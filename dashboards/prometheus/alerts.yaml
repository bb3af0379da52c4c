# Generated from dashboards/src/alerts.ts by `npm run dashboards`.
groups:
  - name: spangate
    rules:
      - alert: SpangateCallStopped
        expr: |-
          sum by (job, tool, verdict, rule) (
            (increase(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="true"}[10m]) and resets(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="true"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="true"}[10m]) - last_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="true"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="true"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.rule }} rule stopped a call of {{ $labels.tool }}.
          runbook: docs/runbook.md#spangatecallstopped
      - alert: SpangateCallWouldBeStopped
        expr: |-
          sum by (job, tool, verdict, rule) (
            (increase(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="false"}[10m]) and resets(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="false"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="false"}[10m]) - last_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="false"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance", enforced="false"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A call of {{ $labels.tool }} ran that the {{ $labels.rule }} rule would have stopped.
          runbook: docs/runbook.md#spangatecallwouldbestopped
      - alert: SpangatePlanViolated
        expr: |-
          sum by (job, tool, enforced) (
            (increase(spangate_decisions_total{rule="plan"}[10m]) and resets(spangate_decisions_total{rule="plan"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{rule="plan"}[10m]) - last_over_time(spangate_decisions_total{rule="plan"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{rule="plan"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A call of {{ $labels.tool }} matched no step of its plan.
          runbook: docs/runbook.md#spangateplanviolated
      - alert: SpangateGateError
        expr: |-
          sum by (job, tool) (
            (increase(spangate_decisions_total{rule="error"}[10m]) and resets(spangate_decisions_total{rule="error"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{rule="error"}[10m]) - last_over_time(spangate_decisions_total{rule="error"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{rule="error"}[10m])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: The gate failed on a call of {{ $labels.tool }}.
          runbook: docs/runbook.md#spangategateerror
      - alert: SpangateVerdictUnknown
        expr: |-
          sum by (job, tool) (
            (increase(spangate_decisions_total{verdict="unknown"}[10m]) and resets(spangate_decisions_total{verdict="unknown"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{verdict="unknown"}[10m]) - last_over_time(spangate_decisions_total{verdict="unknown"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{verdict="unknown"}[10m])
          ) > 0
        labels:
          severity: info
        annotations:
          summary: The spans don't hold enough to judge a call of {{ $labels.tool }}.
          runbook: docs/runbook.md#spangateverdictunknown
      - alert: SpangateConversationLost
        expr: |-
          sum by (job) (
            (increase(spangate_conversation_lost_total[10m]) and resets(spangate_conversation_lost_total[10m]) > 0)
            or (max_over_time(spangate_conversation_lost_total[10m]) - last_over_time(spangate_conversation_lost_total[1h] offset 10m) >= 0)
            or max_over_time(spangate_conversation_lost_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A conversation was resumed with no state.
          runbook: docs/runbook.md#spangateconversationlost
      - alert: SpangateLimitReached
        expr: |-
          sum by (job, limit) (
            (increase(spangate_limits_reached_total[10m]) and resets(spangate_limits_reached_total[10m]) > 0)
            or (max_over_time(spangate_limits_reached_total[10m]) - last_over_time(spangate_limits_reached_total[1h] offset 10m) >= 0)
            or max_over_time(spangate_limits_reached_total[10m])
          ) > 0
        labels:
          severity: info
        annotations:
          summary: An event was past the {{ $labels.limit }} limit.
          runbook: docs/runbook.md#spangatelimitreached
      - alert: SpangateGateSlow
        expr: |-
          histogram_quantile(0.99, sum by (le, job) (
            label_replace(label_join((increase(spangate_gate_duration_seconds_bucket[10m]) and resets(spangate_gate_duration_seconds_bucket[10m]) > 0)
            or (max_over_time(spangate_gate_duration_seconds_bucket[10m]) - last_over_time(spangate_gate_duration_seconds_bucket[1h] offset 10m) >= 0)
            or max_over_time(spangate_gate_duration_seconds_bucket[10m]), "as_written", "", "le"), "le", "$1", "le", "(.+)[.]0")
          )) > 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The gate takes over 100 ms on more than 1% of calls.
          runbook: docs/runbook.md#spangategateslow

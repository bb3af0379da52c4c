# Generated from dashboards/src/alerts.ts by `npm run dashboards`.
groups:
  - name: spangate
    rules:
      - alert: SpangateCallStopped
        expr: |-
          sum by (job, service, tool, verdict, rule) (
            (increase(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="true"}[10m]) and resets(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="true"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="true"}[10m]) - last_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="true"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="true"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.rule }} rule stopped a call of {{ $labels.tool }}.
          runbook: docs/runbook.md#spangatecallstopped
      - alert: SpangateCallWouldBeStopped
        expr: |-
          sum by (job, service, tool, verdict, rule) (
            (increase(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="false"}[10m]) and resets(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="false"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="false"}[10m]) - last_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="false"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{verdict=~"block|ask", rule=~"origin|distance|limit", enforced="false"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A call of {{ $labels.tool }} ran that the {{ $labels.rule }} rule would have stopped.
          runbook: docs/runbook.md#spangatecallwouldbestopped
      - alert: SpangatePrivateDataLeak
        expr: |-
          sum by (job, service, tool, verdict, enforced) (
            (increase(spangate_decisions_total{rule="leak"}[10m]) and resets(spangate_decisions_total{rule="leak"}[10m]) > 0)
            or (max_over_time(spangate_decisions_total{rule="leak"}[10m]) - last_over_time(spangate_decisions_total{rule="leak"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_decisions_total{rule="leak"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A call of {{ $labels.tool }} that may leak private data {{ if eq $labels.enforced "true" }}was stopped{{ else }}ran{{ end }}.
          runbook: docs/runbook.md#spangateprivatedataleak
      - alert: SpangatePlanViolated
        expr: |-
          sum by (job, service, tool, enforced) (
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
          sum by (job, service, tool) (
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
          sum by (job, service, tool) (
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
      - alert: SpangateReceiverDown
        expr: up == 0 and on (job, instance) last_over_time(spangate_receiver_held_bytes[1d])
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The receiver at {{ $labels.instance }} can't be scraped.
          runbook: docs/runbook.md#spangatereceiverdown
      - alert: SpangateSpansRefused
        expr: |-
          sum by (job) (
            (increase(spangate_receiver_spans_rejected_total[10m]) and resets(spangate_receiver_spans_rejected_total[10m]) > 0)
            or (max_over_time(spangate_receiver_spans_rejected_total[10m]) - last_over_time(spangate_receiver_spans_rejected_total[1h] offset 10m) >= 0)
            or max_over_time(spangate_receiver_spans_rejected_total[10m])
          ) > 0
          or sum by (job, status) (
            (increase(spangate_receiver_requests_refused_total{status=~"400|401|413|415"}[10m]) and resets(spangate_receiver_requests_refused_total{status=~"400|401|413|415"}[10m]) > 0)
            or (max_over_time(spangate_receiver_requests_refused_total{status=~"400|401|413|415"}[10m]) - last_over_time(spangate_receiver_requests_refused_total{status=~"400|401|413|415"}[1h] offset 10m) >= 0)
            or max_over_time(spangate_receiver_requests_refused_total{status=~"400|401|413|415"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: The receiver turned away spans that won't be sent again.
          runbook: docs/runbook.md#spangatespansrefused
      - alert: SpangateStoreFailing
        expr: |-
          sum by (job) (
            (increase(spangate_receiver_store_errors_total[10m]) and resets(spangate_receiver_store_errors_total[10m]) > 0)
            or (max_over_time(spangate_receiver_store_errors_total[10m]) - last_over_time(spangate_receiver_store_errors_total[1h] offset 10m) >= 0)
            or max_over_time(spangate_receiver_store_errors_total[10m])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: The receiver failed to write to its store.
          runbook: docs/runbook.md#spangatestorefailing
      - alert: SpangateConversationNotJudged
        expr: |-
          sum by (job) (
            (increase(spangate_receiver_judge_errors_total[10m]) and resets(spangate_receiver_judge_errors_total[10m]) > 0)
            or (max_over_time(spangate_receiver_judge_errors_total[10m]) - last_over_time(spangate_receiver_judge_errors_total[1h] offset 10m) >= 0)
            or max_over_time(spangate_receiver_judge_errors_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: The receiver failed to judge a conversation.
          runbook: docs/runbook.md#spangateconversationnotjudged

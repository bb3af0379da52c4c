# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a tool's first block alerts at once, although its series is born at 1
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email.
              runbook: docs/runbook.md#spangatecallstopped
      - { alertname: SpangateCallWouldBeStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateCallStopped, eval_time: 31m, exp_alerts: [] }

  - name: a later block alerts
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: 5x29 6x20
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 29m, exp_alerts: [] }
      - alertname: SpangateCallStopped
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email.
              runbook: docs/runbook.md#spangatecallstopped
      - { alertname: SpangateCallStopped, eval_time: 41m, exp_alerts: [] }

  - name: a block after a restart alerts
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: 5x19 stale _x20 1x20
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 40m, exp_alerts: [] }
      - alertname: SpangateCallStopped
        eval_time: 41m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email.
              runbook: docs/runbook.md#spangatecallstopped

  - name: a block just after a restart alerts
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: 5x19 1x20
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email.
              runbook: docs/runbook.md#spangatecallstopped

  - name: failed scrapes make no block
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: 5x19 stale _x20 5x20
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 41m, exp_alerts: [] }
      - { alertname: SpangateCallStopped, eval_time: 50m, exp_alerts: [] }

  - name: allowed calls alert nobody
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="allow", rule="none", enforced="true"}'
        values: 0+5x20
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateCallWouldBeStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangatePlanViolated, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangatePrivateDataLeak, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateGateError, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateVerdictUnknown, eval_time: 20m, exp_alerts: [] }

  - name: a call that is held for approval alerts
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="run_shell", verdict="ask", rule="distance", enforced="true"}'
        values: _x20 1x5
    alert_rule_test:
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: run_shell, verdict: ask, rule: distance, severity: warning }
            exp_annotations:
              summary: The distance rule stopped a call of run_shell.
              runbook: docs/runbook.md#spangatecallstopped

  - name: a stopped leak raises its own alert and no other
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="ask", rule="leak", enforced="true"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangatePrivateDataLeak, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangatePrivateDataLeak
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: ask, enforced: "true", severity: warning }
            exp_annotations:
              summary: A call of send_email that may leak private data was stopped.
              runbook: docs/runbook.md#spangateprivatedataleak
      - { alertname: SpangateCallStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangatePrivateDataLeak, eval_time: 31m, exp_alerts: [] }

  - name: a leak that was only observed says that the call ran
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", service="mail", tool="send_email", verdict="block", rule="leak", enforced="false"}'
        values: _x20 1x30
    alert_rule_test:
      - alertname: SpangatePrivateDataLeak
        eval_time: 20m
        exp_alerts:
          - exp_labels:
              { job: agent, service: mail, tool: send_email, verdict: block, enforced: "false", severity: warning }
            exp_annotations:
              summary: A call of send_email that may leak private data ran.
              runbook: docs/runbook.md#spangateprivatedataleak
      - { alertname: SpangateCallWouldBeStopped, eval_time: 20m, exp_alerts: [] }

  - name: a call past a limit is a stopped call, and no leak
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="refund", verdict="block", rule="limit", enforced="true"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="agent", tool="pay", verdict="block", rule="limit", enforced="false"}'
        values: _x20 1x30
    alert_rule_test:
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: refund, verdict: block, rule: limit, severity: warning }
            exp_annotations:
              summary: The limit rule stopped a call of refund.
              runbook: docs/runbook.md#spangatecallstopped
      - alertname: SpangateCallWouldBeStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: pay, verdict: block, rule: limit, severity: warning }
            exp_annotations:
              summary: A call of pay ran that the limit rule would have stopped.
              runbook: docs/runbook.md#spangatecallwouldbestopped
      - { alertname: SpangatePrivateDataLeak, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateLimitReached, eval_time: 20m, exp_alerts: [] }

  - name: observe mode
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="false"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangateCallWouldBeStopped, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateCallWouldBeStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: A call of send_email ran that the origin rule would have stopped.
              runbook: docs/runbook.md#spangatecallwouldbestopped
      - { alertname: SpangateCallStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateCallWouldBeStopped, eval_time: 31m, exp_alerts: [] }

  - name: a plan violation
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="(unlisted)", verdict="block", rule="plan", enforced="true"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangatePlanViolated, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangatePlanViolated
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: (unlisted), enforced: "true", severity: warning }
            exp_annotations:
              summary: A call of (unlisted) matched no step of its plan.
              runbook: docs/runbook.md#spangateplanviolated
      - { alertname: SpangateCallStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangatePlanViolated, eval_time: 31m, exp_alerts: [] }

  - name: an error in the gate
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="error", enforced="true"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangateGateError, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateGateError
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, severity: critical }
            exp_annotations:
              summary: The gate failed on a call of send_email.
              runbook: docs/runbook.md#spangategateerror
      - { alertname: SpangateCallStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateGateError, eval_time: 31m, exp_alerts: [] }

  - name: spans without content
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="unknown", rule="origin", enforced="false"}'
        values: _x20 1x30
    alert_rule_test:
      - { alertname: SpangateVerdictUnknown, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateVerdictUnknown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, severity: info }
            exp_annotations:
              summary: The spans don't hold enough to judge a call of send_email.
              runbook: docs/runbook.md#spangateverdictunknown
      - { alertname: SpangateCallWouldBeStopped, eval_time: 20m, exp_alerts: [] }
      - { alertname: SpangateVerdictUnknown, eval_time: 31m, exp_alerts: [] }

  - name: lost state
    interval: 1m
    input_series:
      - series: 'spangate_conversation_lost_total{job="agent"}'
        values: 0x19 1x30
    alert_rule_test:
      - { alertname: SpangateConversationLost, eval_time: 5m, exp_alerts: [] }
      - alertname: SpangateConversationLost
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, severity: warning }
            exp_annotations:
              summary: A conversation was resumed with no state.
              runbook: docs/runbook.md#spangateconversationlost
      - { alertname: SpangateConversationLost, eval_time: 31m, exp_alerts: [] }

  - name: a limit
    interval: 1m
    input_series:
      - series: 'spangate_limits_reached_total{job="agent", limit="content"}'
        values: 0x19 1x30
      - series: 'spangate_limits_reached_total{job="agent", limit="origins"}'
        values: 0x50
    alert_rule_test:
      - { alertname: SpangateLimitReached, eval_time: 5m, exp_alerts: [] }
      - alertname: SpangateLimitReached
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, limit: content, severity: info }
            exp_annotations:
              summary: An event was past the content limit.
              runbook: docs/runbook.md#spangatelimitreached
      - { alertname: SpangateLimitReached, eval_time: 31m, exp_alerts: [] }

  - name: a gate that stays slow
    interval: 1m
    input_series:
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="0.1"}'
        values: 0+90x30
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="1.0"}'
        values: 0+100x30
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="+Inf"}'
        values: 0+100x30
    alert_rule_test:
      - { alertname: SpangateGateSlow, eval_time: 10m, exp_alerts: [] }
      - alertname: SpangateGateSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, severity: warning }
            exp_annotations:
              summary: The gate takes over 100 ms on more than 1% of calls.
              runbook: docs/runbook.md#spangategateslow

  - name: one slow call
    interval: 1m
    input_series:
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="0.1"}'
        values: 0+1x30
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="1"}'
        values: 1+1x30
      - series: 'spangate_gate_duration_seconds_bucket{job="agent", le="+Inf"}'
        values: 1+1x30
    alert_rule_test:
      - { alertname: SpangateGateSlow, eval_time: 5m, exp_alerts: [] }
      - { alertname: SpangateGateSlow, eval_time: 16m, exp_alerts: [] }
      - { alertname: SpangateGateSlow, eval_time: 30m, exp_alerts: [] }

  - name: a receiver goes down, and so does another target
    interval: 1m
    input_series:
      - series: 'up{job="spangate", instance="serve:4319"}'
        values: 1x9 0x20
      - series: 'spangate_receiver_held_bytes{job="spangate", instance="serve:4319"}'
        values: 0x9 stale
      - series: 'up{job="other", instance="db:9187"}'
        values: 0x30
    alert_rule_test:
      - { alertname: SpangateReceiverDown, eval_time: 12m, exp_alerts: [] }
      - alertname: SpangateReceiverDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, instance: "serve:4319", severity: warning }
            exp_annotations:
              summary: The receiver at serve:4319 can't be scraped.
              runbook: docs/runbook.md#spangatereceiverdown

  - name: rejected spans
    interval: 1m
    input_series:
      - series: 'spangate_receiver_spans_rejected_total{job="spangate"}'
        values: 0x19 3x30
    alert_rule_test:
      - { alertname: SpangateSpansRefused, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateSpansRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, severity: warning }
            exp_annotations:
              summary: The receiver turned away spans that won't be sent again.
              runbook: docs/runbook.md#spangatespansrefused
      - { alertname: SpangateSpansRefused, eval_time: 31m, exp_alerts: [] }

  - name: a request that is too large, among some that are retried
    interval: 1m
    input_series:
      - series: 'spangate_receiver_requests_refused_total{job="spangate", status="413"}'
        values: _x20 1x30
      - series: 'spangate_receiver_requests_refused_total{job="spangate", status="503"}'
        values: 0+1x50
    alert_rule_test:
      - { alertname: SpangateSpansRefused, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateSpansRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, status: "413", severity: warning }
            exp_annotations:
              summary: The receiver turned away spans that won't be sent again.
              runbook: docs/runbook.md#spangatespansrefused
      - { alertname: SpangateSpansRefused, eval_time: 31m, exp_alerts: [] }

  - name: a full disk
    interval: 1m
    input_series:
      - series: 'spangate_receiver_store_errors_total{job="spangate"}'
        values: 0x19 1x30
    alert_rule_test:
      - { alertname: SpangateStoreFailing, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateStoreFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, severity: critical }
            exp_annotations:
              summary: The receiver failed to write to its store.
              runbook: docs/runbook.md#spangatestorefailing
      - { alertname: SpangateStoreFailing, eval_time: 31m, exp_alerts: [] }

  - name: an error while judging
    interval: 1m
    input_series:
      - series: 'spangate_receiver_judge_errors_total{job="spangate"}'
        values: 0x19 1x30
    alert_rule_test:
      - { alertname: SpangateConversationNotJudged, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateConversationNotJudged
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, severity: warning }
            exp_annotations:
              summary: The receiver failed to judge a conversation.
              runbook: docs/runbook.md#spangateconversationnotjudged
      - { alertname: SpangateConversationNotJudged, eval_time: 31m, exp_alerts: [] }

# promtool test rules alerts.test.yaml
# promtool has no external URL, so the links to the runbook start at the path. Its clock starts at 0, so
# a search of the last hour may start before that.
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
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-1800000000&end=2100000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-1140000000&end=2760000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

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
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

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
              summary: The distance rule stopped a call of run_shell. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22ask%22%2C%22spangate.rule%22%3A%22distance%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22run_shell%22%7D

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
              runbook: /user/runbook.html#spangateprivatedataleak
              runbook_url: /user/runbook.html#spangateprivatedataleak
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22ask%22%2C%22spangate.rule%22%3A%22leak%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              runbook: /user/runbook.html#spangateprivatedataleak
              runbook_url: /user/runbook.html#spangateprivatedataleak
              traces_url: http://localhost:16686/search?service=mail&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22leak%22%2C%22spangate.enforced%22%3A%22false%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              summary: The limit rule stopped a call of refund. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22limit%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22refund%22%7D
      - alertname: SpangateCallWouldBeStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: pay, verdict: block, rule: limit, severity: warning }
            exp_annotations:
              summary: A call of pay ran that the limit rule would have stopped. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallwouldbestopped
              runbook_url: /user/runbook.html#spangatecallwouldbestopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22limit%22%2C%22spangate.enforced%22%3A%22false%22%2C%22gen_ai.tool.name%22%3A%22pay%22%7D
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
              summary: A call of send_email ran that the origin rule would have stopped. The agent's stop rate is 100%.
              runbook: /user/runbook.html#spangatecallwouldbestopped
              runbook_url: /user/runbook.html#spangatecallwouldbestopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22false%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              runbook: /user/runbook.html#spangateplanviolated
              runbook_url: /user/runbook.html#spangateplanviolated
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.rule%22%3A%22plan%22%2C%22spangate.enforced%22%3A%22true%22%7D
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
              runbook: /user/runbook.html#spangategateerror
              runbook_url: /user/runbook.html#spangategateerror
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.rule%22%3A%22error%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              runbook: /user/runbook.html#spangateverdictunknown
              runbook_url: /user/runbook.html#spangateverdictunknown
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22unknown%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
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
              runbook: /user/runbook.html#spangateconversationlost
              runbook_url: /user/runbook.html#spangateconversationlost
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
              runbook: /user/runbook.html#spangatelimitreached
              runbook_url: /user/runbook.html#spangatelimitreached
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
              runbook: /user/runbook.html#spangategateslow
              runbook_url: /user/runbook.html#spangategateslow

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
              runbook: /user/runbook.html#spangatereceiverdown
              runbook_url: /user/runbook.html#spangatereceiverdown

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
              runbook: /user/runbook.html#spangatespansrefused
              runbook_url: /user/runbook.html#spangatespansrefused
      - { alertname: SpangateSpansRefused, eval_time: 31m, exp_alerts: [] }

  - name: rejected log records
    interval: 1m
    input_series:
      - series: 'spangate_receiver_log_records_rejected_total{job="spangate"}'
        values: 0x19 3x30
    alert_rule_test:
      - { alertname: SpangateSpansRefused, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateSpansRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, severity: warning }
            exp_annotations:
              summary: The receiver turned away spans that won't be sent again.
              runbook: /user/runbook.html#spangatespansrefused
              runbook_url: /user/runbook.html#spangatespansrefused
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
              runbook: /user/runbook.html#spangatespansrefused
              runbook_url: /user/runbook.html#spangatespansrefused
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
              runbook: /user/runbook.html#spangatestorefailing
              runbook_url: /user/runbook.html#spangatestorefailing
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
              runbook: /user/runbook.html#spangateconversationnotjudged
              runbook_url: /user/runbook.html#spangateconversationnotjudged
      - { alertname: SpangateConversationNotJudged, eval_time: 31m, exp_alerts: [] }

  - name: with no limit set, only an agent with over 5% of its calls stopped alerts
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="calm", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 5x30
      - series: 'spangate_decisions_total{job="calm", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 595x30
      - series: 'spangate_decisions_total{job="loud", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 6x30
      - series: 'spangate_decisions_total{job="loud", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 594x30
      - series: 'spangate_decisions_total{job="spangate", service="calm", tool="send_email", verdict="block", rule="origin", enforced="false"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="spangate", service="calm", tool="read_email", verdict="allow", rule="none", enforced="false"}'
        values: 500x19 599x30
      - series: 'spangate_decisions_total{job="spangate", service="loud", tool="send_email", verdict="block", rule="origin", enforced="false"}'
        values: _x20 10x30
      - series: 'spangate_decisions_total{job="spangate", service="loud", tool="read_email", verdict="allow", rule="none", enforced="false"}'
        values: 500x19 590x30
    alert_rule_test:
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: loud, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 6%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=loud&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
      - alertname: SpangateCallWouldBeStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels:
              { job: spangate, service: loud, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: A call of send_email ran that the origin rule would have stopped. The agent's stop rate is 10%.
              runbook: /user/runbook.html#spangatecallwouldbestopped
              runbook_url: /user/runbook.html#spangatecallwouldbestopped
              traces_url: http://localhost:16686/search?service=loud&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22false%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

  - name: a limit of 0 alerts on any one stop
    interval: 1m
    input_series:
      - series: "spangate:stop_rate:limit"
        values: 0x50
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="agent", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 1499x30
    alert_rule_test:
      - { alertname: SpangateCallStopped, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 0.1%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

  - name: a service's limit beats a job's, which beats the one for all
    interval: 1m
    input_series:
      - series: "spangate:stop_rate:limit"
        values: 0.5x50
      - series: 'spangate:stop_rate:limit{job="strict"}'
        values: 0.01x50
      - series: 'spangate:stop_rate:limit{job="spangate"}'
        values: 0.01x50
      - series: 'spangate:stop_rate:limit{service="lax"}'
        values: 0.3x50
      - series: 'spangate_decisions_total{job="other", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 20x30
      - series: 'spangate_decisions_total{job="other", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 580x30
      - series: 'spangate_decisions_total{job="strict", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 2x30
      - series: 'spangate_decisions_total{job="strict", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 598x30
      - series: 'spangate_decisions_total{job="spangate", service="lax", tool="send_email", verdict="block", rule="origin", enforced="false"}'
        values: _x20 20x30
      - series: 'spangate_decisions_total{job="spangate", service="lax", tool="read_email", verdict="allow", rule="none", enforced="false"}'
        values: 500x19 580x30
      - series: 'spangate_decisions_total{job="spangate", service="mail", tool="send_email", verdict="block", rule="origin", enforced="false"}'
        values: _x20 2x30
      - series: 'spangate_decisions_total{job="spangate", service="mail", tool="read_email", verdict="allow", rule="none", enforced="false"}'
        values: 500x19 598x30
    alert_rule_test:
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: strict, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 2%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=strict&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
      - alertname: SpangateCallWouldBeStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels:
              { job: spangate, service: mail, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: A call of send_email ran that the origin rule would have stopped. The agent's stop rate is 2%.
              runbook: /user/runbook.html#spangatecallwouldbestopped
              runbook_url: /user/runbook.html#spangatecallwouldbestopped
              traces_url: http://localhost:16686/search?service=mail&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22false%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

  - name: one leak or plan violation alerts, whatever the rate and its limit
    interval: 1m
    input_series:
      - series: "spangate:stop_rate:limit"
        values: 1x50
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="leak", enforced="true"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="agent", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 10499x30
      - series: 'spangate_decisions_total{job="agent", tool="send_email", verdict="block", rule="plan", enforced="true"}'
        values: _x20 1x30
    alert_rule_test:
      - alertname: SpangatePrivateDataLeak
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, verdict: block, enforced: "true", severity: warning }
            exp_annotations:
              summary: A call of send_email that may leak private data was stopped.
              runbook: /user/runbook.html#spangateprivatedataleak
              runbook_url: /user/runbook.html#spangateprivatedataleak
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22leak%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
      - alertname: SpangatePlanViolated
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: agent, tool: send_email, enforced: "true", severity: warning }
            exp_annotations:
              summary: A call of send_email matched no step of its plan.
              runbook: /user/runbook.html#spangateplanviolated
              runbook_url: /user/runbook.html#spangateplanviolated
              traces_url: http://localhost:16686/search?service=agent&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.rule%22%3A%22plan%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

  - name: the link to the calls leaves out a job's namespace, and keeps a service's name whole
    interval: 1m
    input_series:
      - series: 'spangate_decisions_total{job="shop/mail", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="shop/mail", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 501x30
      - series: 'spangate_decisions_total{job="spangate", service="a/b & \"c\"", tool="send_email", verdict="block", rule="origin", enforced="true"}'
        values: _x20 1x30
      - series: 'spangate_decisions_total{job="spangate", service="a/b & \"c\"", tool="read_email", verdict="allow", rule="none", enforced="true"}'
        values: 500x19 501x30
    alert_rule_test:
      - alertname: SpangateCallStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: shop/mail, tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 50%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=mail&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D
          - exp_labels:
              { job: spangate, service: 'a/b & "c"', tool: send_email, verdict: block, rule: origin, severity: warning }
            exp_annotations:
              summary: The origin rule stopped a call of send_email. The agent's stop rate is 50%.
              runbook: /user/runbook.html#spangatecallstopped
              runbook_url: /user/runbook.html#spangatecallstopped
              traces_url: http://localhost:16686/search?service=a%2Fb+%26+%22c%22&limit=100&lookback=1h&start=-2400000000&end=1500000000&tags=%7B%22spangate.verdict%22%3A%22block%22%2C%22spangate.rule%22%3A%22origin%22%2C%22spangate.enforced%22%3A%22true%22%2C%22gen_ai.tool.name%22%3A%22send_email%22%7D

  - name: one agent's spans have no content, until that is mended
    interval: 1m
    input_series:
      - series: 'spangate_receiver_spans_accepted_total{job="spangate"}'
        values: 0+10x90
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="fine", coverage="full"}'
        values: 0+1x90
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="blind", coverage="none"}'
        values: _x20 1+1x9 10x60
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="blind", coverage="full"}'
        values: _x35 1+1x55
    alert_rule_test:
      - { alertname: SpangateNothingJudged, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangateNothingJudged
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, service: blind, severity: warning }
            exp_annotations:
              summary: The spans of blind arrive without content, so none of its calls is judged.
              runbook: /user/runbook.html#spangatenothingjudged
              runbook_url: /user/runbook.html#spangatenothingjudged
      - { alertname: SpangateCoverageLow, eval_time: 30m, exp_alerts: [] }
      - { alertname: SpangateNothingJudged, eval_time: 35m, exp_alerts: [] }

  - name: spans arrive in which no conversation is found
    interval: 1m
    input_series:
      - series: 'spangate_receiver_spans_accepted_total{job="spangate"}'
        values: 0x19 10+10x40
    alert_rule_test:
      - { alertname: SpangateNothingJudged, eval_time: 25m, exp_alerts: [] }
      - alertname: SpangateNothingJudged
        eval_time: 31m
        exp_alerts:
          - exp_labels: { job: spangate, severity: warning }
            exp_annotations:
              summary: Spans arrive, but the receiver finds no agent's conversation in them.
              runbook: /user/runbook.html#spangatenothingjudged
              runbook_url: /user/runbook.html#spangatenothingjudged

  - name: an idle receiver is not blind, nor one whose calls are all of one long conversation
    interval: 1m
    input_series:
      - series: 'spangate_receiver_spans_accepted_total{job="idle"}'
        values: 70x90
      - series: 'spangate_receiver_spans_accepted_total{job="spangate"}'
        values: 0+10x90
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="mail", coverage="full"}'
        values: 1x90
      - series: 'spangate_decisions_total{job="spangate", service="mail", tool="send_email", verdict="allow", rule="none", enforced="false"}'
        values: 0+1x90
    alert_rule_test:
      - { alertname: SpangateNothingJudged, eval_time: 60m, exp_alerts: [] }
      - { alertname: SpangateNothingJudged, eval_time: 90m, exp_alerts: [] }

  - name: coverage falls below 90%, in more than an odd conversation
    interval: 1m
    input_series:
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="mail", coverage="full"}'
        values: 0+1x90
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="mail", coverage="partial"}'
        values: _x40 10x50
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="quiet", coverage="full"}'
        values: _x40 1x50
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="quiet", coverage="none"}'
        values: _x40 2x50
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="busy", coverage="full"}'
        values: 0+10x90
      - series: 'spangate_receiver_conversations_seen_total{job="spangate", service="busy", coverage="none"}'
        values: _x40 10x50
    alert_rule_test:
      - { alertname: SpangateCoverageLow, eval_time: 39m, exp_alerts: [] }
      - alertname: SpangateCoverageLow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: spangate, service: mail, severity: warning }
            exp_annotations:
              summary: Only 75% of the conversations of mail could be judged in full.
              runbook: /user/runbook.html#spangatecoveragelow
              runbook_url: /user/runbook.html#spangatecoveragelow
      - { alertname: SpangateNothingJudged, eval_time: 40m, exp_alerts: [] }
      - { alertname: SpangateCoverageLow, eval_time: 71m, exp_alerts: [] }

  - name: a reload fails, among some that work
    interval: 1m
    input_series:
      - series: 'spangate_receiver_reloads_total{job="spangate", instance="serve:4319", outcome="ok"}'
        values: 0+1x50
      - series: 'spangate_receiver_reloads_total{job="spangate", instance="serve:4319", outcome="failed"}'
        values: 0x19 1x30
    alert_rule_test:
      - { alertname: SpangatePolicyReloadFailed, eval_time: 19m, exp_alerts: [] }
      - alertname: SpangatePolicyReloadFailed
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: spangate, instance: "serve:4319", severity: warning }
            exp_annotations:
              summary: The receiver at serve:4319 couldn't reload its policy, and keeps the old one.
              runbook: /user/runbook.html#spangatepolicyreloadfailed
              runbook_url: /user/runbook.html#spangatepolicyreloadfailed
      - { alertname: SpangatePolicyReloadFailed, eval_time: 31m, exp_alerts: [] }

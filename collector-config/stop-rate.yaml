# The share of an agent's calls that may be stopped before an alert fires. With 0, any one stopped call alerts.
groups:
  - name: spangate-stop-rate
    rules:
      - record: spangate:stop_rate:limit
        expr: "0.05"
      # One agent's own limit. For a live gate, the label is `job`.
      # - record: spangate:stop_rate:limit
      #   expr: "0.2"
      #   labels: { service: mail-agent }

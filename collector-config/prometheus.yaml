global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - ../dashboards/prometheus/alerts.yaml
  - stop-rate.yaml

scrape_configs:
  # The live gates' metrics and the span metrics. `job` and `instance` stay those of the agent.
  - job_name: collector
    honor_labels: true
    static_configs:
      - targets: ["127.0.0.1:8889"]
  # The Collector's own metrics, which show a queue that fills.
  - job_name: collector-telemetry
    static_configs:
      - targets: ["127.0.0.1:8888"]
  - job_name: spangate
    static_configs:
      - targets: ["127.0.0.1:4319"]

# Stands for a team's own Collector, to which the fragment is added.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:COLLECTOR_OTLP_HTTP:-127.0.0.1:4318}
processors:
  batch:
exporters:
  file:
    path: ${env:COLLECTOR_FILE:-traces.jsonl}
  prometheus:
    endpoint: ${env:COLLECTOR_METRICS:-127.0.0.1:8889}
service:
  pipelines:
    traces: { receivers: [otlp], processors: [batch], exporters: [file] }
    metrics: { receivers: [otlp], exporters: [prometheus] }
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus: { host: 127.0.0.1, port: "${env:COLLECTOR_TELEMETRY_PORT:-8888}" }

# Jaeger 2 with traces in memory. Its Monitor tab reads the Collector's span metrics from Prometheus.
extensions:
  jaeger_storage:
    backends:
      traces:
        memory:
          max_traces: 100000
    metric_backends:
      span_metrics:
        prometheus:
          endpoint: ${env:PROMETHEUS_URL:-http://127.0.0.1:9090}
          normalize_calls: true
          normalize_duration: true
  jaeger_query:
    storage:
      traces: traces
      metrics: span_metrics
    ui:
      config_file: ${env:JAEGER_UI_CONFIG:-}
    http:
      endpoint: ${env:JAEGER_QUERY_HTTP:-127.0.0.1:16686}
    grpc:
      endpoint: ${env:JAEGER_QUERY_GRPC:-127.0.0.1:16685}

receivers:
  otlp:
    protocols:
      http:
        # The Collector has 4318.
        endpoint: ${env:JAEGER_OTLP_HTTP:-127.0.0.1:14318}

exporters:
  jaeger_storage_exporter:
    trace_storage: traces

service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics:
      level: none

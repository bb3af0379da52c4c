# A complete Collector: traces go to Jaeger, traces and logs to a file and `spangate serve`, and metrics to Prometheus.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:COLLECTOR_OTLP_GRPC:-127.0.0.1:4317}
      http:
        endpoint: ${env:COLLECTOR_OTLP_HTTP:-127.0.0.1:4318}

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: ${env:COLLECTOR_MEMORY_MIB:-1024}
  # `serve` sends its verdicts here as spans. They are for your trace backend, and are no calls to judge or count.
  filter/spangate_verdicts:
    traces:
      span: ['instrumentation_scope.name == "spangate.verdicts"']

connectors:
  # For Jaeger's Monitor tab.
  span_metrics:
    metrics_flush_interval: ${env:COLLECTOR_SPAN_METRICS_INTERVAL:-15s}
    histogram:
      unit: ms
    # Tool names are span names, and a model can invent them.
    aggregation_cardinality_limit: 2000

exporters:
  otlp_http/spangate:
    endpoint: ${env:SPANGATE_URL:-http://127.0.0.1:4319}
    headers:
      Authorization: Bearer ${env:SPANGATE_TOKEN:-none}
    # A lost span can hide a source, so retry for as long as it takes.
    retry_on_failure:
      initial_interval: 1s
      max_interval: 10s
      max_elapsed_time: 0
    sending_queue:
      sizer: bytes
      queue_size: 268435456 # 256 MiB
      batch:
        sizer: bytes
        flush_timeout: 200ms
        min_size: 262144
        # Spans with message history are large, and a request over serve's --max-body is not retried.
        max_size: 16777216
  otlp_http/jaeger:
    endpoint: ${env:JAEGER_OTLP_URL:-http://127.0.0.1:14318}
    retry_on_failure:
      max_elapsed_time: 0
  file:
    path: ${env:COLLECTOR_FILE:-traces.jsonl}
    format: ${env:COLLECTOR_FILE_FORMAT:-json}
    # Without rotation or `append`, a restart empties the file.
    rotation:
      max_megabytes: 100
      max_backups: 100
  prometheus:
    endpoint: ${env:COLLECTOR_METRICS:-127.0.0.1:8889}

service:
  pipelines:
    # Whatever measures or stores for analysis gets every span. Only Jaeger's pipeline may be sampled.
    traces/spangate:
      receivers: [otlp]
      processors: [memory_limiter, filter/spangate_verdicts]
      exporters: [otlp_http/spangate, file, span_metrics]
    # Some instrumentations put the messages in log records, and not on their spans.
    logs/spangate:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_http/spangate, file]
    traces/jaeger:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_http/jaeger]
    metrics:
      receivers: [otlp, span_metrics]
      processors: [memory_limiter]
      exporters: [prometheus]
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:COLLECTOR_TELEMETRY_HOST:-127.0.0.1}
                port: ${env:COLLECTOR_TELEMETRY_PORT:-8888}

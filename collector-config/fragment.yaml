# Adds `spangate serve` to a Collector that has a receiver named `otlp`, and leaves its pipelines as they are.
#   otelcol --config yours.yaml --config fragment.yaml
processors:
  # `serve` sends its verdicts here as spans. They are for your trace backend, and are no calls to judge or count.
  filter/spangate_verdicts:
    traces:
      span: ['instrumentation_scope.name == "spangate.verdicts"']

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

service:
  pipelines:
    # Its own pipelines, so that none of your samplers or filters comes before it.
    traces/spangate:
      receivers: [otlp]
      processors: [filter/spangate_verdicts]
      exporters: [otlp_http/spangate]
    # Some instrumentations put the messages in log records, and not on their spans.
    logs/spangate:
      receivers: [otlp]
      exporters: [otlp_http/spangate]

# Adds `spangate serve` to a Collector that has a receiver named `otlp`, and leaves its pipelines as they are.
#   otelcol --config yours.yaml --config fragment.yaml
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
      sizer: items
      queue_size: 100000
      batch:
        flush_timeout: 200ms
        min_size: 256
        max_size: 512

service:
  pipelines:
    # Its own pipeline, so that no sampler or filter comes before it.
    traces/spangate:
      receivers: [otlp]
      exporters: [otlp_http/spangate]

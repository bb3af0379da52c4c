# Spreads traces over several `spangate serve` replicas. Untested: docs/serve.md says what it needs.
# The exporter speaks only gRPC, so each host below is a Collector that feeds its own replica through fragment.yaml.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:COLLECTOR_OTLP_GRPC:-127.0.0.1:4317}
      http:
        endpoint: ${env:COLLECTOR_OTLP_HTTP:-127.0.0.1:4318}

exporters:
  # Older Collectors call it loadbalancing.
  load_balancing:
    # A conversation is several traces, which `service` keeps together and `traceID` doesn't.
    routing_key: ${env:SPANGATE_ROUTING_KEY:-service}
    protocol:
      otlp:
        tls:
          insecure: true # Turn TLS on between machines: spans may hold content.
        # Wait for a replica that is down, since no other has the start of its conversations.
        retry_on_failure:
          max_elapsed_time: 0
    resolver:
      # A change to this list moves conversations between replicas.
      static:
        hostnames:
          - ${env:SPANGATE_REPLICA_1:-127.0.0.1:24317}
          - ${env:SPANGATE_REPLICA_2:-127.0.0.1:24318}

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [load_balancing]

# Jaeger gets every trace with a stopped call and a share of the rest. `serve`, the file and the metrics get everything.
#   otelcol --config collector.yaml --config tail-sampling.yaml
processors:
  tail_sampling:
    # An agent can work for minutes before a call is stopped. This way the trace is sent as soon as that happens.
    sampling_strategy: span-ingest
    # Longer than the longest request. A trace with no stopped call by then is dropped.
    decision_wait: ${env:SAMPLING_WAIT:-15m}
    # More than the traces that start within decision_wait.
    num_traces: ${env:SAMPLING_TRACES:-50000}
    decision_cache:
      sampled_cache_size: 100000
    policies:
      - name: stopped
        type: string_attribute
        string_attribute:
          key: spangate.verdict
          values: [block, ask]
      - name: share-of-the-rest
        type: probabilistic
        probabilistic:
          sampling_percentage: ${env:SAMPLING_PERCENT:-10}

service:
  pipelines:
    traces/jaeger:
      processors: [memory_limiter, tail_sampling]

# The whole stack, with its ports on loopback. This file is validated, but has not been run.
#   SPANGATE_POLICY=/path/to/policy.yaml docker compose up --build
name: spangate

services:
  spangate:
    build:
      context: ..
      dockerfile: collector-config/compose/Dockerfile
    command: [serve, --host=0.0.0.0, --policy=/etc/spangate/policy.yaml, --store=/data/store]
    environment:
      # For its verdicts' spans. Not for all signals, since Prometheus scrapes its metrics.
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: http://collector:4318/v1/traces
    volumes:
      - ${SPANGATE_POLICY:?give the absolute path of your policy}:/etc/spangate/policy.yaml:ro
      - traces:/data

  collector:
    image: otel/opentelemetry-collector-contrib:0.165.0
    # To sample what Jaeger keeps, add --config=/etc/collector-config/tail-sampling.yaml.
    command: [--config=/etc/collector-config/collector.yaml]
    # The owner of the volume, which spangate's image sets up.
    user: "1000:1000"
    environment:
      COLLECTOR_OTLP_GRPC: 0.0.0.0:4317
      COLLECTOR_OTLP_HTTP: 0.0.0.0:4318
      COLLECTOR_METRICS: 0.0.0.0:8889
      COLLECTOR_TELEMETRY_HOST: 0.0.0.0
      COLLECTOR_FILE: /data/traces.jsonl
      JAEGER_OTLP_URL: http://jaeger:4318
      SPANGATE_URL: http://spangate:4319
    volumes:
      - .:/etc/collector-config:ro
      - traces:/data
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    depends_on: [spangate, jaeger]

  jaeger:
    image: jaegertracing/jaeger:2.12.0
    command: [--config=/etc/jaeger/jaeger.yaml]
    environment:
      JAEGER_OTLP_HTTP: 0.0.0.0:4318
      JAEGER_QUERY_HTTP: 0.0.0.0:16686
      JAEGER_UI_CONFIG: /etc/jaeger/ui-config.js
      PROMETHEUS_URL: http://prometheus:9090
      # Keeps Jaeger's own queries out of the traces.
      OTEL_TRACES_SAMPLER: always_off
    volumes:
      - ./jaeger.yaml:/etc/jaeger/jaeger.yaml:ro
      - ../dashboards/jaeger/ui-config.js:/etc/jaeger/ui-config.js:ro
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: prom/prometheus:v2.55.1
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      # The alerts link to the runbook at this address.
      - --web.external-url=http://localhost:9090
      - --web.user-assets=/etc/prometheus/runbook
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../dashboards/prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - ./stop-rate.yaml:/etc/prometheus/stop-rate.yaml:ro
      - ../dashboards/runbook:/etc/prometheus/runbook:ro
      - metrics:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
    volumes:
      - ../dashboards/grafana/provisioning:/etc/grafana/provisioning:ro
      - ../dashboards/grafana/spangate.json:/var/lib/grafana/dashboards/spangate.json:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  traces:
  metrics:

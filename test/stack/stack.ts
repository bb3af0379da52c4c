import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generatedFiles } from "../../dashboards/src/files.js";
import { MAIL_POLICY } from "../../packages/cli/src/demo/mail-agent.js";
import { MAIN } from "../support/cli.js";
import { freePorts, PROGRAMS, ROOT, type Server, skipWithout, startServer } from "./programs.js";

export const CONFIG = join(ROOT, "collector-config");
export const skipWithoutServers = skipWithout("collector", "jaeger", "prometheus");

export interface StackOptions {
  /** The Collector's config files, merged in order. Default: the complete config. */
  configs?: readonly string[];
  /** For the Collector and Jaeger, such as JAEGER_UI_CONFIG. */
  env?: Record<string, string>;
  /** The text of the policy that `serve` judges by. */
  policy?: string;
  without?: readonly ("jaeger" | "prometheus" | "serve")[];
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Starts Jaeger, `serve`, the Collector and Prometheus from collector-config/, on free loopback ports. */
export async function startStack(options: StackOptions = {}) {
  const { configs = [join(CONFIG, "collector.yaml")], policy = MAIL_POLICY, without = [] } = options;
  const folder = mkdtempSync(join(tmpdir(), "spangate-stack-"));
  const files = { traces: join(folder, "traces"), store: join(folder, "store"), policy: join(folder, "policy.yaml") };
  const ports = await freePorts(
    ...(["otlp", "grpc", "metrics", "telemetry", "serve", "jaeger", "jaegerGrpc", "jaegerOtlp", "prometheus"] as const),
  );
  const at = (name: keyof typeof ports) => `127.0.0.1:${ports[name]}`;
  const urls = {
    otlp: `http://${at("otlp")}`,
    collectorMetrics: `http://${at("metrics")}/metrics`,
    collectorTelemetry: `http://${at("telemetry")}/metrics`,
    serve: `http://${at("serve")}`,
    jaeger: `http://${at("jaeger")}`,
    prometheus: `http://${at("prometheus")}`,
  };
  const env = {
    COLLECTOR_OTLP_HTTP: at("otlp"),
    COLLECTOR_OTLP_GRPC: at("grpc"),
    COLLECTOR_METRICS: at("metrics"),
    COLLECTOR_TELEMETRY_PORT: String(ports.telemetry),
    COLLECTOR_FILE: files.traces,
    COLLECTOR_SPAN_METRICS_INTERVAL: "1s",
    SPANGATE_URL: urls.serve,
    PROMETHEUS_URL: urls.prometheus,
    JAEGER_OTLP_URL: `http://${at("jaegerOtlp")}`,
    JAEGER_OTLP_HTTP: at("jaegerOtlp"),
    JAEGER_QUERY_HTTP: at("jaeger"),
    JAEGER_QUERY_GRPC: at("jaegerGrpc"),
    // Jaeger would trace its own queries to the default OTLP port. None of these servers reports usage.
    OTEL_TRACES_SAMPLER: "always_off",
    ...options.env,
  };
  writeFileSync(files.policy, policy);
  writeFileSync(
    join(folder, "alerts.yaml"),
    generatedFiles({ jaegerUrl: urls.jaeger })["prometheus/alerts.yaml"] ?? "",
  );
  copyFileSync(join(CONFIG, "stop-rate.yaml"), join(folder, "stop-rate.yaml"));
  writeFileSync(
    join(folder, "prometheus.yaml"),
    readFileSync(join(CONFIG, "prometheus.yaml"), "utf8")
      .replaceAll("15s", "1s")
      .replace("../dashboards/prometheus/", "")
      .replace("127.0.0.1:8889", at("metrics"))
      .replace("127.0.0.1:8888", at("telemetry"))
      .replace("127.0.0.1:4319", at("serve")),
  );

  const starters = {
    jaeger: () =>
      startServer([PROGRAMS.jaeger, `--config=${join(CONFIG, "jaeger.yaml")}`], {
        env,
        readyUrl: `${urls.jaeger}/api/services`,
      }),
    serve: () =>
      startServer(
        [
          ...[process.execPath, ...MAIN, "serve", "--idle=2"],
          ...[`--port=${ports.serve}`, `--store=${files.store}`, `--policy=${files.policy}`],
        ],
        { env: { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${urls.otlp}/v1/traces` }, readyUrl: `${urls.serve}/healthz` },
      ),
    prometheus: () =>
      startServer(
        [
          PROGRAMS.prometheus,
          `--config.file=${join(folder, "prometheus.yaml")}`,
          `--storage.tsdb.path=${join(folder, "prometheus")}`,
          `--web.listen-address=${at("prometheus")}`,
          `--web.external-url=${urls.prometheus}`,
          "--web.user-assets=dashboards/runbook",
        ],
        { readyUrl: `${urls.prometheus}/-/ready` },
      ),
    collector: () =>
      startServer([PROGRAMS.collector, ...configs.map((file) => `--config=${file}`)], {
        env,
        readyUrl: urls.collectorMetrics,
      }),
  };
  type Name = keyof typeof starters;
  const servers: Partial<Record<Name, Server>> = {};
  const start = async (name: Name) => {
    servers[name] = await starters[name]();
  };
  const stop = async () => {
    await Promise.all(Object.values(servers).map((server) => server.stop()));
    rmSync(folder, { recursive: true, force: true });
  };

  const names = (Object.keys(starters) as Name[]).filter((name) => !without.some((other) => other === name));
  const failed = (await Promise.allSettled(names.map(start))).find((result) => result.status === "rejected");
  if (failed) {
    await stop();
    throw failed.reason;
  }
  return {
    urls,
    files,
    servers,
    start,
    stop,
    query: (promql: string) => query(urls.prometheus, promql),
    firing: () => firing(urls.prometheus),
  };
}

export interface Alert {
  state: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

async function firing(prometheus: string): Promise<Alert[]> {
  const { data } = (await (await fetch(`${prometheus}/api/v1/alerts`)).json()) as { data: { alerts: Alert[] } };
  return data.alerts.filter(({ state }) => state === "firing");
}

async function query(prometheus: string, promql: string): Promise<{ labels: Record<string, string>; value: number }[]> {
  const response = await fetch(`${prometheus}/api/v1/query?${new URLSearchParams({ query: promql })}`);
  if (!response.ok) throw new Error(`${promql}: ${await response.text()}`);
  const { data } = (await response.json()) as {
    data: { result: { metric: Record<string, string>; value: [number, string] }[] };
  };
  return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
}

import { readFileSync } from "node:fs";
import { parser } from "@grafana/lezer-traceql";
import { PrometheusExporter, PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { generatedFiles } from "../dashboards/src/files.js";
import { runMailAgent } from "../packages/cli/src/demo/mail-agent.js";
import { ServeMetrics } from "../packages/cli/src/serve/serve-metrics.js";
import { ATTRIBUTE, RULE_NAMES } from "../packages/core/src/index.js";
import type { Receiver } from "../packages/server/src/receiver/receiver.js";
import {
  ALERTS,
  cells,
  committed,
  DASHBOARD,
  interpolate,
  type JaegerUi,
  PANELS,
  rowLinksOf,
  traceqlIn,
} from "./support/dashboards.js";
import { tracedGate } from "./support/traced-gate.js";

const ODD_SERVICE = 'a "b" & c=d #e';
const VALUES = {
  tempo: "tempo-uid",
  jaeger: "http://jaeger.test",
  jaeger_service: ODD_SERVICE,
  __from: "1000",
  __to: "2000",
  ...cells({ verdict: "block", rule: "origin", search_key: ATTRIBUTE.toolName, search_value: "mcp:mail/send" }),
};
const URLS = [...DASHBOARD.links, ...PANELS.flatMap(rowLinksOf)].map(({ url }) => interpolate(url, VALUES));
const TRACEQL = URLS.filter((url) => url.startsWith("/explore")).map(traceqlIn);
const JAEGER_URLS = URLS.filter((url) => url.startsWith(VALUES.jaeger));
const TARGETS = PANELS.flatMap(({ targets = [] }) => targets);
const EXPRESSIONS = [...TARGETS, ...ALERTS].map(({ expr }) => expr);

const urlsIn = ({ menu, linkPatterns }: JaegerUi) =>
  [...menu.flatMap(({ items }) => items), ...linkPatterns].map(({ url }) => url);

describe("the generated files", () => {
  it.each(Object.entries(generatedFiles()))("%s is what `npm run dashboards` writes", (path, text) => {
    expect(committed(path)).toBe(text);
  });

  it("name only attributes that the recorder writes", () => {
    const text = [...TRACEQL, ...JAEGER_URLS, ...EXPRESSIONS, committed("jaeger/ui-config.json")].join("\n");
    const named = new Set(text.match(/\b(?:spangate|gen_ai)\.[a-z_.]+/g));
    expect(named).toContain(ATTRIBUTE.influenceDistance);
    for (const name of named) expect(Object.values(ATTRIBUTE)).toContain(name);
  });

  it("name only metrics and labels that the gate or the receiver exports", async () => {
    const reader = new PrometheusExporter({ preventServerStart: true });
    const meterProvider = new MeterProvider({ readers: [reader] });
    await tracedGate({ meterProvider }).gate.conversation({}, runMailAgent);
    await tracedGate({ meterProvider, policy: { version: 1, answer: { links: "trusted" } } }).gate.conversation(
      {},
      (conversation) => {
        conversation.untrusted("A page");
        conversation.checkAnswer("See https://evil.test/a");
      },
    );
    const live = new PrometheusSerializer()
      .serialize((await reader.collect()).resourceMetrics)
      // The Collector adds the unit to a name, and this exporter doesn't.
      .replace(/^spangate_gate_duration(?!_seconds)/gm, "$&_seconds");
    const served = new ServeMetrics(undefined);
    served.watch({ open: 0, heldBytes: 0 } as Receiver);
    const exported = `${live}\n${await served.text()}`;

    const selectors = EXPRESSIONS.flatMap((expr) => [...expr.matchAll(/(spangate_\w+)(?:\{(.*?)\})?/g)]);
    expect(selectors.length).toBeGreaterThan(EXPRESSIONS.length);
    for (const [, metric, matchers = ""] of selectors) {
      expect(exported).toMatch(new RegExp(`^${metric}[{ ]`, "m"));
      for (const [, label] of matchers.matchAll(/(\w+)=~?"/g)) {
        // Prometheus adds the job, and the stack test covers the service.
        if (label === "job" || label === "service") continue;
        expect(exported).toMatch(new RegExp(`^${metric}\\{(.*,)?${label}="`, "m"));
      }
    }
  });

  it("keep a service's name whole in every search of Jaeger", () => {
    const ui = JSON.parse(generatedFiles([ODD_SERVICE])["jaeger/ui-config.json"] ?? "");
    expect(JAEGER_URLS).not.toEqual([]);
    for (const url of [...urlsIn(ui), ...JAEGER_URLS]) {
      expect(new URL(url, VALUES.jaeger).searchParams.get("service")).toBe(ODD_SERVICE);
    }
  });
});

describe("the dashboard", () => {
  const errorsIn = (query: string): number => {
    let errors = 0;
    for (const cursor = parser.parse(query).cursor(); cursor.next(); ) if (cursor.type.isError) errors++;
    return errors;
  };

  it.each([...new Set(TRACEQL)])("links to TraceQL that Grafana's grammar accepts: %s", (query) => {
    expect(errorsIn(query)).toBe(0);
    expect(errorsIn(query.replace(" = ", " = = "))).toBeGreaterThan(0);
  });

  it("leads from a row to the calls of its tool", () => {
    expect(TRACEQL).toContain(
      '{ span."spangate.verdict" = "block" && span."spangate.rule" = "origin" && span."spangate.enforced" = true' +
        ' && span."gen_ai.tool.name" = "mcp:mail/send" }',
    );
  });

  it("takes every query's data source from a variable, and declares each variable that it uses", () => {
    expect(new Set(TARGETS.map(({ datasource }) => datasource.uid))).toEqual(new Set([`\${prometheus}`]));
    const used = [...committed("grafana/spangate.json").matchAll(/\$\{?([a-z]\w*)/g)].map(([, name]) => name);
    expect(new Set(used)).toEqual(new Set(DASHBOARD.templating.list.map(({ name }) => name)));
  });
});

describe("the alerts", () => {
  it.each(RULE_NAMES)("cover the rule %s", (rule) => {
    const watched = ALERTS.flatMap(({ expr }) => /rule=~?"([^"]+)"/.exec(expr)?.[1].split("|") ?? []);
    expect(watched).toContain(rule);
  });

  it("each have a runbook entry, and each entry an alert", () => {
    const runbook = readFileSync(new URL("../docs/runbook.md", import.meta.url), "utf8");
    const entries = runbook.match(/(?<=^## )Spangate\w+$/gm) ?? [];
    expect(ALERTS.map(({ annotations }) => annotations.runbook)).toEqual(
      entries.map((entry) => `docs/runbook.md#${entry.toLowerCase()}`),
    );
  });

  it.each(ALERTS)("$alert has promtool tests, both silent and firing", ({ alert }) => {
    const { tests } = load(committed("prometheus/alerts.test.yaml")) as {
      tests: { alert_rule_test: { alertname: string; exp_alerts: unknown[] }[] }[];
    };
    const checks = tests.flatMap((test) => test.alert_rule_test).filter(({ alertname }) => alertname === alert);
    expect(new Set(checks.map((check) => check.exp_alerts.length > 0))).toEqual(new Set([true, false]));
  });
});

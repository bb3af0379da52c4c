import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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
import { scratchFolder } from "./support/cli.js";
import {
  ALERTS,
  alertsIn,
  cells,
  committed,
  DASHBOARD,
  dashboardsPath,
  interpolate,
  jaegerUi,
  PANELS,
  rowLinksOf,
  tagLink,
  traceqlIn,
  UI_CONFIGS,
} from "./support/dashboards.js";
import { jaegerSearchIn } from "./support/jaeger-search.js";
import { tracedGate } from "./support/traced-gate.js";

const ODD_SERVICE = 'a "b" & c=d #e';
const VALUES = {
  tempo: "tempo-uid",
  jaeger: "http://jaeger.test",
  jaeger_service: ODD_SERVICE,
  __from: "1000",
  __to: "2000",
  ...cells({ service: ODD_SERVICE, verdict: "block", rule: "origin" }),
  ...cells({
    search_key: ATTRIBUTE.toolName,
    search_value: "mcp:mail/send",
    tempo_operator: "=",
    tempo_service: "a & b",
  }),
};
const URLS = [...DASHBOARD.links, ...PANELS.flatMap(rowLinksOf)].map(({ url }) => interpolate(url, VALUES));
const TRACEQL = URLS.filter((url) => url.startsWith("/explore")).map(traceqlIn);
const JAEGER_URLS = URLS.filter((url) => url.startsWith(VALUES.jaeger));
const TARGETS = PANELS.flatMap(({ targets = [] }) => targets);
const EXPRESSIONS = [...TARGETS, ...ALERTS].map(({ expr }) => expr);

describe("the generated files", () => {
  const { folder } = scratchFolder();

  it.each(Object.entries(generatedFiles()))("%s is what `npm run dashboards` writes", (path, text) => {
    expect(committed(path)).toBe(text);
  });

  it("name only attributes that the recorder writes", () => {
    const files = ["jaeger/ui-config.json", "prometheus/alerts.yaml"].map(committed);
    const text = [...TRACEQL, ...JAEGER_URLS, ...EXPRESSIONS, ...files].join("\n").replaceAll("%22", '"');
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
    served.seen({ service: "mail", coverage: "full" });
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

  it("take the stack's addresses from the command line, and refuse what is no address", () => {
    const generate = (...args: string[]) =>
      spawnSync(process.execPath, ["--import=tsx", dashboardsPath("src/main.ts"), `--out=${folder}`, ...args], {
        encoding: "utf8",
      });
    const written = (path: string) => readFileSync(join(folder, path), "utf8");
    expect(
      generate("--runbook-url=https://wiki.test/page?id={{7}}", "--jaeger-url=https://ops.test/jaeger/").status,
    ).toBe(0);
    expect(alertsIn(written("prometheus/alerts.yaml"))[0]?.annotations).toMatchObject({
      runbook_url: "https://wiki.test/page?id=%7B%7B7%7D%7D#spangatecallstopped",
      traces_url: expect.stringMatching(/^https:\/\/ops\.test\/jaeger\/search\?/),
    });
    expect(written("grafana/spangate.json")).toContain('"https://ops.test/jaeger"');
    expect(generate("--runbook-url=docs/runbook.md")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Give an http or https URL"),
    });
  });
});

describe("a search of Jaeger, as its UI from 2.19 reads it", () => {
  const ODD_VALUE = 'x","spangate.verdict":"allow\\ $& #1';

  it("has its service, period and tags in each of Grafana's links", () => {
    expect(JAEGER_URLS).not.toEqual([]);
    for (const search of JAEGER_URLS.map(jaegerSearchIn)) {
      expect(search).toMatchObject({ service: ODD_SERVICE, start: 1_000_000, end: 2_000_000 });
      expect(search.tags).not.toEqual({});
    }
  });

  it.each(UI_CONFIGS)("has them in each link of %s", (file) => {
    const ui = jaegerUi(ODD_SERVICE, file);
    const menu = ui.menu.flatMap(({ items }) => items.map(({ url }) => url));
    for (const link of [...menu, ...ui.linkPatterns.map(({ key }) => tagLink(ui, key, "a b&c"))]) {
      const { service, start, end, tags, operation } = jaegerSearchIn(link);
      expect(service).toBe(ODD_SERVICE);
      expect(start).toBeLessThan((Date.now() - 86_400_000) * 1000);
      expect(end).toBeGreaterThan((Date.now() - 60_000) * 1000);
      expect(operation || Object.keys(tags).join()).not.toBe("");
    }
    expect(jaegerSearchIn(menu[0] ?? "").tags).toEqual({ "spangate.verdict": "block", "spangate.enforced": "true" });
  });

  it("keeps a tag's value as text", () => {
    const script = jaegerUi("mail");
    for (const { key } of script.linkPatterns) {
      expect(Object.values(jaegerSearchIn(tagLink(script, key, ODD_VALUE)).tags)).toEqual([ODD_VALUE]);
    }
    expect(jaegerSearchIn(tagLink(jaegerUi("mail", "ui-config.json"), ATTRIBUTE.toolName, ODD_VALUE))).toMatchObject({
      operation: `execute_tool ${ODD_VALUE}`,
    });
  });

  it("comes from a script that Jaeger can paste into its page, whatever the service is called", () => {
    const service = "</script>$1";
    expect(generatedFiles({ services: [service] })["jaeger/ui-config.js"]).not.toMatch(/[$<]/);
    expect(jaegerSearchIn(jaegerUi(service).menu[0]?.items[0]?.url ?? "").service).toBe(service);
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

  it("leads from a row to the calls of its service and tool", () => {
    expect(TRACEQL).toContain(
      '{ resource.service.name = "a & b" && span."spangate.verdict" = "block" && span."spangate.rule" = "origin"' +
        ' && span."spangate.enforced" = true && span."gen_ai.tool.name" = "mcp:mail/send" }',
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
    expect(ALERTS.map(({ alert }) => alert)).toEqual(entries);
  });

  it.each(ALERTS)("$alert has promtool tests, both silent and firing", ({ alert }) => {
    const { tests } = load(committed("prometheus/alerts.test.yaml")) as {
      tests: { alert_rule_test: { alertname: string; exp_alerts: unknown[] }[] }[];
    };
    const checks = tests.flatMap((test) => test.alert_rule_test).filter(({ alertname }) => alertname === alert);
    expect(new Set(checks.map((check) => check.exp_alerts.length > 0))).toEqual(new Set([true, false]));
  });
});

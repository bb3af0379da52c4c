import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { load } from "js-yaml";
import { generatedFiles } from "../../dashboards/src/files.js";

interface Link {
  title: string;
  url: string;
}

interface Panel {
  title: string;
  type: string;
  targets?: { expr: string; range?: boolean; datasource: { uid: string } }[];
  fieldConfig?: { overrides?: { properties: { id: string; value: unknown }[] }[] };
}

export interface JaegerUi {
  menu: { items: { label: string; url: string }[] }[];
  linkPatterns: { key: string; url: string | { template(tags: Record<string, string>): string } }[];
}

export const UI_CONFIGS = ["ui-config.js", "ui-config.json"] as const;

export function jaegerUi(service: string, file: (typeof UI_CONFIGS)[number] = "ui-config.js"): JaegerUi {
  const text = generatedFiles({ services: [service] })[`jaeger/${file}`] ?? "";
  return file.endsWith(".js") ? runInNewContext(`${text}; UIConfig()`) : JSON.parse(text);
}

/** The link that Jaeger's UI puts on a span's tag. */
export function tagLink({ linkPatterns }: JaegerUi, key: string, value: string): string {
  const url = linkPatterns.find((pattern) => pattern.key === key)?.url ?? "";
  return typeof url === "string" ? url.replace(`#{${key}}`, encodeURIComponent(value)) : url.template({ [key]: value });
}

export const dashboardsPath = (path: string) => fileURLToPath(new URL(`../../dashboards/${path}`, import.meta.url));
export const committed = (path: string) => readFileSync(dashboardsPath(path), "utf8");

export const DASHBOARD: { panels: Panel[]; links: Link[]; templating: { list: { name: string }[] } } = JSON.parse(
  committed("grafana/spangate.json"),
);
export const PANELS = DASHBOARD.panels.filter(({ type }) => type !== "row");
export const ALERTS = alertsIn(committed("prometheus/alerts.yaml"));

export function alertsIn(ruleFile: string) {
  const { groups } = load(ruleFile) as {
    groups: { rules: { alert: string; expr: string; annotations: Record<string, string> }[] }[];
  };
  return groups.flatMap(({ rules }) => rules).filter((rule) => "alert" in rule);
}

export function panelNamed(title: string): Panel {
  const panel = PANELS.find((other) => other.title === title);
  if (!panel) throw new Error(`No panel is named ${title}`);
  return panel;
}

export function rowLinksOf({ fieldConfig }: Panel): Link[] {
  const properties = (fieldConfig?.overrides ?? []).flatMap((override) => override.properties);
  return properties.flatMap(({ id, value }) => (id === "links" ? (value as Link[]) : []));
}

/** Fills in variables as Grafana does, for the formats that the dashboard uses. `$1` is PromQL's, and stays. */
export function interpolate(text: string, values: Record<string, string>): string {
  return text.replace(/\$\{([\w.]+)(?::(\w+))?\}|\$([a-z_]\w*)/g, (_, braced, format, bare) => {
    const value = values[braced ?? bare];
    if (value === undefined) throw new Error(`No value for ${braced ?? bare} in ${text}`);
    return format === "percentencode" ? encodeURIComponent(value) : value;
  });
}

/** The variables that a link in a table's row sees. */
export function cells(row: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [`__data.fields.${column}`, value]));
}

export function traceqlIn(exploreUrl: string): string {
  return JSON.parse(new URLSearchParams(exploreUrl.split("?")[1]).get("panes") ?? "").a.queries[0].query;
}

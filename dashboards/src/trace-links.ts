import { DashboardLinkBuilder, DashboardLinkType } from "@grafana/grafana-foundation-sdk/dashboard";
import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { relabelled } from "./promql.js";
import {
  CLOSE_SEARCHES,
  CLOSE_TRACEQL,
  encodeTemplate,
  JOB_NAMESPACE,
  jaegerSearch,
  PLAIN_TOOL,
  type Search,
  STOPPED_SEARCHES,
  tagsFilter,
  traceql,
} from "./searches.js";

/** The columns that `withSearchColumns` adds. */
export const SEARCH_COLUMNS = ["search_key", "search_value", "tempo_operator", "tempo_service"] as const;

/** Text that needs no escape in JSON or TraceQL, and that Grafana doesn't take for a variable. */
const QUOTABLE = String.raw`[^"\\$\x00-\x1f]+`;

const variable = (name: string): string => `\${${name}}`;
const cell = (column: string): string => variable(`__data.fields.${column}:percentencode`);
const CHOSEN_SERVICE = variable("jaeger_service:percentencode");

/** Gives a live gate's series the label `service` too, from their `job`. */
export function withService(expression: string): string {
  return relabelled(expression, [
    // The copy also keeps two series apart where one's job is the other's service.
    ["own_service", "$1", "service", "(.+)"],
    ["service", "$1", "job", `(?:${JOB_NAMESPACE})?(.+)`],
    ["service", "$1", "own_service", "(.+)"],
  ]);
}

/**
 * Adds the parts of a row's searches that depend on its names. Where a name can't be searched for, its part becomes
 * one that narrows nothing: the verdict once more in place of the tool, and in Tempo any service.
 */
export function withSearchColumns(expression: string): string {
  const [key, value, operator, service] = SEARCH_COLUMNS;
  return relabelled(expression, [
    [key, ATTRIBUTE.verdict, "verdict", ".*"],
    [value, "$1", "verdict", "(.*)"],
    [key, ATTRIBUTE.toolName, "tool", PLAIN_TOOL],
    [value, "$1", "tool", `(${PLAIN_TOOL})`],
    [operator, "!=", "service", ".*"],
    [service, "-", "service", ".*"],
    [operator, "=", "service", QUOTABLE],
    [service, "$1", "service", `(${QUOTABLE})`],
  ]);
}

/** From a row of stopped calls to their traces. */
export function rowLinks(enforced?: boolean): DashboardLinkBuilder[] {
  const [key, value, operator, service] = SEARCH_COLUMNS;
  const ofTool = { [cell(key)]: cell(value) };
  const attributes = {
    [ATTRIBUTE.verdict]: cell("verdict"),
    [ATTRIBUTE.rule]: cell("rule"),
    ...(enforced !== undefined && { [ATTRIBUTE.enforced]: enforced }),
    ...ofTool,
  };
  const searches = [
    { title: "These calls", attributes },
    // For a `spangate serve` that doesn't export its verdicts.
    { title: "All calls of this tool", attributes: ofTool },
  ];
  const ofService = `resource.service.name ${cell(operator)} "${cell(service)}"`;
  // The proxy's spans are under its own service, whichever agent a request names.
  const elsewhere = { title: "These calls in any service", attributes };
  return [
    ...searches.flatMap((search) => [
      inJaeger(search, cell("service")),
      inTempo(search.title, traceql(search, ofService)),
    ]),
    inJaeger({ title: "These calls in the chosen Jaeger service", attributes }, CHOSEN_SERVICE),
    inTempo(elsewhere.title, traceql(elsewhere)),
  ];
}

export function dashboardLinks(): DashboardLinkBuilder[] {
  return [
    ...[...STOPPED_SEARCHES, ...CLOSE_SEARCHES].map((search) => inJaeger(search, CHOSEN_SERVICE)),
    ...STOPPED_SEARCHES.map((search) => inTempo(search.title, traceql(search))),
    inTempo("Close calls", CLOSE_TRACEQL),
  ];
}

function inJaeger({ title, attributes }: Search, service: string): DashboardLinkBuilder {
  const period = { lookback: "custom", start: `${variable("__from")}000`, end: `${variable("__to")}000` };
  const page = jaegerSearch(service, period, tagsFilter(attributes));
  return link(`${title} (Jaeger)`, `${variable("jaeger:raw")}/${page}`);
}

function inTempo(title: string, query: string): DashboardLinkBuilder {
  const uid = variable("tempo:percentencode");
  const pane = {
    datasource: uid,
    queries: [{ refId: "A", datasource: { type: "tempo", uid }, queryType: "traceql", query }],
    range: { from: variable("__from"), to: variable("__to") },
  };
  return link(`${title} (Tempo)`, `/explore?schemaVersion=1&panes=${encodeTemplate(JSON.stringify({ a: pane }))}`);
}

function link(title: string, url: string): DashboardLinkBuilder {
  return new DashboardLinkBuilder(title).type(DashboardLinkType.Link).icon("external link").url(url).targetBlank(true);
}

import { DashboardLinkBuilder, DashboardLinkType } from "@grafana/grafana-foundation-sdk/dashboard";
import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { CLOSE_SEARCHES, CLOSE_TRACEQL, jaegerSearch, type Search, STOPPED_SEARCHES, traceql } from "./searches.js";

/** The columns that `withSearchColumns` adds. */
export const SEARCH_COLUMNS = ["search_key", "search_value"] as const;

const variable = (name: string): string => `\${${name}}`;
const cell = (column: string): string => variable(`__data.fields.${column}:percentencode`);

/**
 * Adds the attribute that finds a row's tool. A `tool` label may be a glob, "(unlisted)" or any other text, so only a
 * plain name goes into a search. Other rows search the calls of all tools.
 */
export function withSearchColumns(expression: string): string {
  const [key, value] = SEARCH_COLUMNS;
  const plainName = "([A-Za-z0-9_.:/-]+)";
  return [
    [key, ATTRIBUTE.operation, ".*"],
    [value, "execute_tool", ".*"],
    [key, ATTRIBUTE.toolName, plainName],
    [value, "$1", plainName],
  ].reduce(
    (inner, [label, text, when]) => `label_replace(${inner}, "${label}", "${text}", "tool", "${when}")`,
    expression,
  );
}

/** From a row of stopped calls to their traces. */
export function rowLinks(enforced?: boolean): DashboardLinkBuilder[] {
  const [key, value] = SEARCH_COLUMNS;
  const attributes = {
    [ATTRIBUTE.verdict]: cell("verdict"),
    [ATTRIBUTE.rule]: cell("rule"),
    ...(enforced !== undefined && { [ATTRIBUTE.enforced]: enforced }),
    [cell(key)]: cell(value),
  };
  const searches = [
    { title: "These calls", attributes },
    // A verdict of `spangate serve` is on no span.
    { title: "All calls of this tool", attributes: { [cell(key)]: cell(value) } },
  ];
  return searches.flatMap((search) => [inJaeger(search), inTempo(search.title, traceql(search))]);
}

export function dashboardLinks(): DashboardLinkBuilder[] {
  return [
    ...[...STOPPED_SEARCHES, ...CLOSE_SEARCHES].map(inJaeger),
    ...STOPPED_SEARCHES.map((search) => inTempo(search.title, traceql(search))),
    inTempo("Close calls", CLOSE_TRACEQL),
  ];
}

function inJaeger({ title, attributes }: Search): DashboardLinkBuilder {
  const page = jaegerSearch(variable("jaeger_service:percentencode"), attributes);
  const microseconds = `lookback=custom&start=${variable("__from")}000&end=${variable("__to")}000`;
  return link(`${title} (Jaeger)`, `${variable("jaeger:raw")}/${page}&${microseconds}`);
}

function inTempo(title: string, query: string): DashboardLinkBuilder {
  const uid = variable("tempo:percentencode");
  const pane = {
    datasource: uid,
    queries: [{ refId: "A", datasource: { type: "tempo", uid }, queryType: "traceql", query }],
    range: { from: variable("__from"), to: variable("__to") },
  };
  // Grafana must still see the variables, which are the odd parts.
  const panes = JSON.stringify({ a: pane })
    .split(/(\$\{[^}]+\})/)
    .map((part, index) => (index % 2 === 1 ? part : encodeURIComponent(part)))
    .join("");
  return link(`${title} (Tempo)`, `/explore?schemaVersion=1&panes=${panes}`);
}

function link(title: string, url: string): DashboardLinkBuilder {
  return new DashboardLinkBuilder(title).type(DashboardLinkType.Link).icon("external link").url(url).targetBlank(true);
}

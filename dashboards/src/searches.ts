import { ATTRIBUTE } from "../../packages/core/src/index.js";

/** Spans that have all of these attributes. Equality is all that Jaeger can search by. */
export interface Search {
  readonly title: string;
  readonly attributes: Readonly<Record<string, string | number | boolean>>;
}

/** A close call is a sink that was allowed at one of these influence distances. */
const CLOSE_HOPS = [1, 2, 3];

export const STOPPED_SEARCHES: readonly Search[] = [
  { title: "Blocked calls", attributes: { [ATTRIBUTE.verdict]: "block", [ATTRIBUTE.enforced]: true } },
  { title: "Calls that needed approval", attributes: { [ATTRIBUTE.verdict]: "ask", [ATTRIBUTE.enforced]: true } },
  { title: "Would have been blocked", attributes: { [ATTRIBUTE.verdict]: "block", [ATTRIBUTE.enforced]: false } },
  { title: "Plan violations", attributes: { [ATTRIBUTE.rule]: "plan" } },
  { title: "Leaks of private data", attributes: { [ATTRIBUTE.rule]: "leak" } },
  { title: "Calls past a limit", attributes: { [ATTRIBUTE.rule]: "limit" } },
  { title: "Answers that lost a link", attributes: { [ATTRIBUTE.event]: "answer" } },
];

export const CLOSE_SEARCHES: readonly Search[] = CLOSE_HOPS.map((hops) => ({
  title: `Close calls at distance ${hops}`,
  attributes: { [ATTRIBUTE.verdict]: "allow", [ATTRIBUTE.influenceDistance]: hops },
}));

/** Quoted, because Grafana's grammar reads the start of a bare `spangate` as the keyword `span`. */
const field = (attribute: string): string => `span."${attribute}"`;

export const CLOSE_TRACEQL = `{ ${field(ATTRIBUTE.verdict)} = "allow" && ${field(ATTRIBUTE.influenceDistance)} <= ${Math.max(...CLOSE_HOPS)} }`;

export function traceql({ attributes }: Search, ...others: string[]): string {
  const conditions = Object.entries(attributes).map(([key, value]) => `${field(key)} = ${JSON.stringify(value)}`);
  return `{ ${[...others, ...conditions].join(" && ")} }`;
}

/**
 * Only such a name goes into a search. A `tool` label may be a glob, "(unlisted)" or any other text, and neither
 * Grafana nor Prometheus can escape it for JSON inside a URL.
 */
export const PLAIN_TOOL = "[A-Za-z0-9_.:/-]+";

/** The Collector writes a `job` as `service.namespace/service.name`, and traces are searched by the name alone. */
export const JOB_NAMESPACE = "[^/]*/";

/** The variables of Grafana (`${…}`), Jaeger (`#{…}`) and Prometheus (`{{ … }}`). */
const PLACEHOLDER = /([$#]\{[^}]+\}|\{\{ .*? \}\})/;

/** Percent-encodes all but the placeholders, which the program that fills them in must still see. */
export function encodeTemplate(template: string): string {
  return template
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 === 1 ? part : encodeURIComponent(part)))
    .join("");
}

/** As Jaeger's form has it: a duration such as `2d` or the word `custom`, and microseconds since 1970. */
export interface JaegerPeriod {
  readonly lookback: string;
  readonly start?: string;
  readonly end?: string;
}

/** A search page of Jaeger, for a `service` that is safe in a URL already. From 2.19 the UI fails without a period. */
export function jaegerSearch(service: string, period: JaegerPeriod, filter: string): string {
  const times = Object.entries(period).map(([name, value]) => `${name}=${value}`);
  return [`search?service=${service}`, "limit=100", ...times, filter].join("&");
}

/** Every version of Jaeger reads `tags`, a JSON object of strings. From 2.19 the UI ignores `tag`. */
export function tagsFilter(attributes: Search["attributes"]): string {
  const tags = Object.entries(attributes).map(([key, value]) => [key, String(value)]);
  return `tags=${encodeTemplate(JSON.stringify(Object.fromEntries(tags)))}`;
}

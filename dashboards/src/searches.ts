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

export function traceql({ attributes }: Search): string {
  const conditions = Object.entries(attributes).map(([key, value]) => `${field(key)} = ${JSON.stringify(value)}`);
  return `{ ${conditions.join(" && ")} }`;
}

/**
 * A search page of Jaeger. Each value must be safe in a URL already. `tag` takes a value as it is, where the JSON of
 * `tags` would break on a quote.
 */
export function jaegerSearch(service: string, attributes: Search["attributes"]): string {
  const tags = Object.entries(attributes).map(([key, value]) => `&tag=${key}:${value}`);
  return `search?service=${service}&limit=100${tags.join("")}`;
}

import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { encodeTemplate, JOB_NAMESPACE, jaegerSearch, PLAIN_TOOL, type Search } from "./searches.js";

/** An alert's label, for Prometheus to fill in. Only for those with a fixed set of values, which need no escaping. */
export const label = (name: "verdict" | "rule" | "enforced"): string => `{{ $labels.${name} }}`;

const microseconds = (seconds: string): string => `{{ query "(${seconds}) * 1e6" | first | value | printf "%.0f" }}`;

/** A verdict's span has the time of its call, and `serve` may judge a call well after that. */
const PERIOD = { lookback: "1h", start: microseconds("time() - 3600"), end: microseconds("time() + 300") };
const SERVICE = `{{ or $labels.service (reReplaceAll "^${JOB_NAMESPACE}" "" $labels.job) | urlquery }}`;
const AND_TOOL = [
  `{{ if match "^${PLAIN_TOOL}$" $labels.tool }}`,
  encodeTemplate(`,"${ATTRIBUTE.toolName}":"{{ $labels.tool | urlquery }}"`),
  "{{ end }}",
].join("");

/** A template of the search in Jaeger for an alert's calls: those of its service and tool that have `attributes`. */
export function callsInJaeger(jaegerUrl: string, attributes: Search["attributes"]): string {
  const tags = Object.entries(attributes).map(([key, value]) => `"${key}":"${value}"`);
  const filter = `tags=%7B${encodeTemplate(tags.join(","))}${AND_TOOL}%7D`;
  return `${jaegerUrl}/${jaegerSearch(SERVICE, PERIOD, filter)}`;
}

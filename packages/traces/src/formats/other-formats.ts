import { fieldsOf } from "./fields.js";
import { type JsonObject, objectOf } from "./format.js";

const EXPORT_OTLP = "export the spans as OTLP, such as with the Collector's file exporter";

/**
 * Records that would pass for spans, and then show no call. Each has a field that tells it, and no `attributes`, which
 * is where a span has its content.
 */
const LOOKALIKES = Object.entries({
  run_type:
    "this seems to be a LangSmith run export; have LangSmith's SDK send OTLP with LANGSMITH_OTEL_ENABLED=true, and export those spans",
  span_data:
    "this seems to be the OpenAI Agents SDK's own trace format; record with its OpenInference instrumentation, and export those spans",
  binaryAnnotations: `this seems to be Zipkin v1 spans; ${EXPORT_OTLP}`,
});

/** Each kind of JSON that people take for traces: the fields that tell it, and what to say. `a|b` is either field. */
const OTHER_FORMATS: readonly (readonly [fields: string, refusal: string])[] = [
  ["resourcemetrics", "this is OTLP metrics, not traces; export from the Collector's traces pipeline"],
  ["resourceprofiles", "this is OTLP profiles, not traces; export from the Collector's traces pipeline"],
  [
    "rootservicename|roottracename",
    "this is a Tempo search result, which holds no whole spans; give Tempo's base URL as the input",
  ],
  [
    "traceid|requestid tracelocation|tracemetadata|requestmetadata|experimentid",
    "this seems to be an MLflow trace without its spans; export Trace.to_json(), or search_traces() with include_spans=True",
  ],
  ["traceid datatype source", "this seems to be Langfuse scores; export the observations"],
  ["batch", "this seems to be a batch for Langfuse's ingestion API; export the observations from Langfuse"],
  ["segments|subsegments id|traceid", `this seems to be an AWS X-Ray trace; ${EXPORT_OTLP}`],
  ["opname traceid", `this seems to be a Weave call export; ${EXPORT_OTLP}`],
  ["traceevents", "this seems to be a Chrome performance trace, which holds no agent's spans"],
  [
    "resulttype result",
    "this seems to be a Prometheus query result; give the traces, or the base URL of Jaeger or Tempo",
  ],
  [
    "metric values|value",
    "this seems to be a Prometheus query result; give the traces, or the base URL of Jaeger or Tempo",
  ],
  ["cells nbformat", "this seems to be a Jupyter notebook; save the traces that it makes to a file of their own"],
  ["panels schemaversion", "this seems to be a Grafana dashboard; download a trace, or give Tempo's base URL"],
  ["version tools|extends|gate", "this seems to be a spangate policy; pass it with --policy"],
  [
    "verdict tool conversation",
    "this seems to be the output of spangate replay; give the traces that it was made from",
  ],
  ["mapping currentnode", "this seems to be a ChatGPT data export; give messages in the shape of OpenAI's API"],
];

/** What an object seems to be and what to give instead, if it is of a well-known kind that isn't read. */
export function otherFormatOf(object: JsonObject): string | undefined {
  if (Array.isArray(objectOf(object.log).entries))
    return "this seems to be a HAR file of HTTP requests; save the bodies of the model's requests and responses as JSON lines";
  const list = object.runs ?? object.Traces;
  const first = objectOf(Array.isArray(list) ? list[0] : undefined);
  const field = fieldsOf({ ...objectOf(object.info), ...objectOf(object.trace_info), ...first, ...object });
  const has = (names: string): boolean => field(...names.split("|")) !== undefined;
  return lookalikeOf(first) ?? OTHER_FORMATS.find(([fields]) => fields.split(" ").every(has))?.[1];
}

/** The same, for an object that a reader of spans would take. */
export function lookalikeOf(object: JsonObject): string | undefined {
  if ("attributes" in object || "messages" in object || !("id" in object)) return undefined;
  return LOOKALIKES.find(([field]) => field in object)?.[1];
}

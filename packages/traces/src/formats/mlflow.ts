import { decodeJson, decodePython, type Json } from "../../../core/src/index.js";
import type { Attributes, Span } from "../spans/span.js";
import { fieldsOf } from "./fields.js";
import { flatSpans } from "./flat-spans.js";
import { type Format, FormatError, isObject, type JsonObject, objectOf, type ReadContext } from "./format.js";

/** The dialect decodes these itself, since it also gets them over OTLP. */
const CONTENT = /^mlflow\.span(?:Inputs|Outputs)$/;
const INFO_KEYS = ["info", "trace_info", "traceInfo"];

/** MLflow 2 and 3: `Trace.to_json()`, the REST API's trace, a row of `search_traces()`, or a span by itself. */
export const mlflow: Format = {
  name: "MLflow traces",
  matches: (object) => isSpan(object) || isTrace(object) || isDataFrame(object),
  read(object, context) {
    if (isSpan(object)) return readSpan(object, {}, context);
    return (isDataFrame(object) ? rowsOf(object) : [object]).flatMap((trace) => readTrace(trace, context));
  },
};

function isSpan(span: JsonObject): boolean {
  const { attributes } = span;
  if (!isObject(attributes)) return "span_type" in span && "span_id" in span && "inputs" in span && "outputs" in span;
  return ("mlflow.spanType" in attributes || "mlflow.traceRequestId" in attributes) && flatSpans.matches(span);
}

function isTrace(trace: JsonObject): boolean {
  const { spans = objectOf(trace.data).spans } = trace;
  if (typeof spans !== "string" && typeof trace.trace !== "string" && !Array.isArray(spans)) return false;
  const [first] = Array.isArray(trace.spans) ? trace.spans : [];
  if (isObject(first) && isSpan(first)) return true;
  const field = fieldsOf(infoOf(trace));
  return (
    field("traceid", "requestid") !== undefined &&
    field("tracemetadata", "requestmetadata", "tracelocation", "experimentid") !== undefined
  );
}

/** By default pandas writes a data frame by columns: `{"spans": {"0": […], "1": […]}, …}`. */
function isDataFrame(frame: JsonObject): boolean {
  return isObject(frame.spans) && isObject(frame.trace_metadata ?? frame.request_metadata);
}

function rowsOf(frame: JsonObject): JsonObject[] {
  return Object.keys(objectOf(frame.spans)).map((row) =>
    Object.fromEntries(Object.entries(frame).map(([name, column]) => [name, objectOf(column)[row]])),
  );
}

function infoOf(trace: JsonObject): JsonObject {
  return INFO_KEYS.map((key) => trace[key]).find(isObject) ?? trace;
}

function readTrace(row: JsonObject, context: ReadContext): Span[] {
  // MLflow 3 gives a row the whole trace as JSON text, beside columns that a CSV file holds as Python prints them.
  const whole = objectOf(decoded(row.trace));
  const trace = "data" in whole ? whole : row;
  const spans = decoded(trace.spans ?? objectOf(trace.data).spans);
  if (!Array.isArray(spans)) throw new FormatError("the spans of this MLflow trace are cut off, or are not JSON");
  const field = fieldsOf(infoOf(trace));
  const labels = { ...pairsIn(field("tags")), ...pairsIn(field("tracemetadata", "requestmetadata")) };
  const shared = {
    ...(typeof trace.session_id === "string" && { "session.id": trace.session_id }),
    ...Object.fromEntries(Object.entries(labels).filter(([key]) => !/^mlflow\.trace(?:Inputs|Outputs)$/.test(key))),
    ...(labels["mlflow.trace.session"] && { "session.id": labels["mlflow.trace.session"] }),
    ...(labels["mlflow.trace.user"] && { "user.id": labels["mlflow.trace.user"] }),
  };
  const trace_id = field("traceid", "requestid");
  return withoutNumbers(spans.filter(isObject).flatMap((span) => readSpan({ trace_id, ...span }, shared, context)));
}

/** MLflow 2 numbers the spans of a trace that share a name, so two calls of `send` are `send_1` and `send_2`. */
function withoutNumbers(spans: readonly Span[]): Span[] {
  const names = new Set(spans.map(({ name }) => name));
  return spans.map((span) => {
    const name = span.name.replace(/_\d+$/, "");
    const isNumbered = names.has(`${name}_1`) && names.has(`${name}_2`) && !names.has(name);
    return isNumbered && span.attributes["mlflow.spanFunctionName"] !== span.name ? { ...span, name } : span;
  });
}

/** A trace's tags and metadata stand in the resource, where they name its session and can be labels. */
function readSpan(span: JsonObject, resource: Attributes, context: ReadContext): Span[] {
  const { span_type: type, inputs, outputs } = span;
  const columns = Object.entries({
    "mlflow.spanType": type,
    "mlflow.spanInputs": inputs,
    "mlflow.spanOutputs": outputs,
  });
  const given = Object.fromEntries(columns.filter(([, value]) => value !== undefined && value !== null));
  return flatSpans
    .read(span, context)
    .filter((read) => "spanId" in read)
    .map((read) => ({
      ...read,
      attributes: { ...given, ...withoutQuotes(read.attributes) },
      resource: { ...resource, ...read.resource },
    }));
}

/** MLflow stores every value as JSON text, also those of other instrumentation that it was sent over OTLP. */
function withoutQuotes(attributes: Attributes): Attributes {
  const entries = Object.entries(attributes).filter(([, value]) => value !== "null");
  const isQuoted = (key: string, value: Json | undefined) =>
    typeof value === "string" && value[0] === '"' && !CONTENT.test(key);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, isQuoted(key, value) ? (decoded(value) ?? value) : value]),
  );
}

/** The REST API of MLflow 2 lists them as keys and values. */
function pairsIn(stored: Json | undefined): JsonObject {
  const pairs = decoded(stored);
  return Array.isArray(pairs)
    ? Object.fromEntries(pairs.map(objectOf).map(({ key, value }) => [key, value]))
    : objectOf(pairs);
}

function decoded(value: Json | undefined): Json | undefined {
  return typeof value === "string" ? (decodeJson(value) ?? decodePython(value)) : value;
}

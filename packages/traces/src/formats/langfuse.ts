import { decodeJson, digest, type Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS, TRACE_ID_DIGITS } from "../spans/ids.js";
import type { Attributes, Span } from "../spans/span.js";
import { readAnyTime } from "../spans/times.js";
import { type Fields, fieldsOf } from "./fields.js";
import {
  type Format,
  FormatError,
  isObject,
  type JsonObject,
  objectOf,
  type ReadContext,
  textOrUndefined,
} from "./format.js";
import { readLooseAttributes } from "./loose-attributes.js";
import { readIds, readSpans } from "./span-fields.js";

// Each observation becomes the span that Langfuse's SDK would send for it, which the Langfuse dialect then reads.

const TYPE = /^(?:SPAN|GENERATION|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;
const TRACE_ONLY_FIELDS = ["htmlpath", "bookmarked", "public"];
const NO_OBSERVATIONS =
  "these are Langfuse traces without their observations, which hold the calls; export those too, from the Observations table or /api/public/v2/observations";
const NO_CONTENT =
  "this Langfuse trace has no input or output in its observations; if Langfuse shows them, get the trace from /api/public/traces/ID";
const NO_NAME = "a Langfuse tool observation has no `name`, so its tool is unknown; export that column too";

/**
 * What Langfuse's API, its UI and its blob storage export give: an observation, a trace, or a trace with observations.
 */
export const langfuse: Format = {
  name: "Langfuse exports",
  matches: (object) => isObservation(object) || observationsIn(object).length > 0 || isTrace(object),
  read(object, context) {
    const { file } = context;
    if (isObservation(object)) return readSpans([object], context, () => readObservation(object, {}, context));
    const trace = isObject(object.trace) ? object.trace : object;
    const observations = observationsIn(object);
    if (observations.length === 0) return readBareTrace(trace, context);
    const spans = readSpans(observations, context, (each) => readObservation(each, trace, context));
    // The UI may leave the observations' content out of a download, and keep the trace's.
    const isBlank = observations.every(({ input, output }) => !input && !output);
    if (isBlank) context.skipOnce?.(NO_CONTENT);
    return isBlank && isTrace(trace) ? [...spans, readTrace(trace, file)] : spans;
  },
};

function isObservation(object: JsonObject): boolean {
  const { id, type } = object;
  if (id === undefined || typeof type !== "string" || !TYPE.test(type.toUpperCase())) return false;
  // Other tools' spans have such a `type` too.
  if ("attributes" in object || "span_id" in object || "spanId" in object) return false;
  const field = fieldsOf(object);
  return field("starttime") !== undefined && (TYPE.test(type) || field("parentobservationid", "level") !== undefined);
}

function isTrace(object: JsonObject): boolean {
  if (object.id === undefined || object.timestamp === undefined) return false;
  const field = fieldsOf(object);
  return field(...TRACE_ONLY_FIELDS) !== undefined && field("tags") !== undefined;
}

/**
 * The UI's download lists them twice, and only the outer list has their content. A list of traces has only their ids.
 */
function observationsIn({ observations, trace }: JsonObject): readonly JsonObject[] {
  const lists = [observations, objectOf(trace).observations].filter((list) => Array.isArray(list));
  return lists.map((list) => list.filter(isObject)).find((list) => list.some(isObservation)) ?? [];
}

function readObservation(observation: JsonObject, trace: JsonObject, { file, skipOnce }: ReadContext): Span {
  const field = fieldsOf(observation);
  const type = String(observation.type).toLowerCase();
  if (type === "tool" && !field("name")) skipOnce?.(NO_NAME);
  const start = timeIn(field, "startTime");
  const { attributes, resourceAttributes, scope, ...metadata } = metadataIn(field("metadata"));
  // LangGraph's thread is the conversation where no session is set.
  const thread = metadata.thread_id;
  // The log view's download gives each observation's depth. It is one trace, and may not name it.
  const unnamed = "depth" in observation ? digest(file, TRACE_ID_DIGITS) : undefined;
  const ids = readIds(field("traceid") ?? trace.id ?? unnamed, field("id"));
  const parentSpanId = readId(field("parentobservationid"), SPAN_ID_DIGITS);
  return {
    ...ids,
    // Langfuse 4 gives an older trace a root of its own, which an export may lack.
    parentSpanId: parentSpanId === `t-${ids.traceId}` ? undefined : parentSpanId,
    name: textOrUndefined(field("name")) ?? "",
    start,
    end: field("endtime") ? timeIn(field, "endTime") : start,
    failed: field("level") === "ERROR",
    statusMessage: textOrUndefined(field("statusmessage")),
    attributes: {
      ...withValues({ "session.id": typeof thread === "string" ? (decodeJson(thread) ?? thread) : thread }),
      ...traceAttributes(fieldsOf(trace)),
      ...traceAttributes(field),
      ...attributesIn(attributes),
      ...withValues({
        metadata: metadata as Json,
        "langfuse.trace.name": field("tracename") ?? trace.name,
        "langfuse.observation.type": type,
        "langfuse.observation.model.name": field("model", "providedmodelname"),
        "langfuse.observation.input": contentIn(field("input")),
        "langfuse.observation.output": contentIn(field("output")) ?? extractedCalls(field),
      }),
    },
    droppedAttributes: 0,
    events: [],
    links: [],
    resource: attributesIn(resourceAttributes),
    scope: textOrUndefined(objectIn(scope).name),
    file,
  };
}

function readBareTrace(trace: JsonObject, context: ReadContext): Span[] {
  context.skipOnce?.(NO_OBSERVATIONS);
  return readSpans([trace], context, () => readTrace(trace, context.file));
}

/**
 * A trace by itself names the session of observations that are in another file, and its output may hold the history.
 */
function readTrace(trace: JsonObject, file: string): Span {
  const field = fieldsOf(trace);
  const start = timeIn(field, "timestamp");
  return {
    ...readIds(trace.id, `trace-${trace.id}`),
    parentSpanId: undefined,
    name: textOrUndefined(trace.name) ?? "",
    start,
    end: start,
    failed: false,
    statusMessage: undefined,
    attributes: {
      ...traceAttributes(field),
      ...withValues({
        "langfuse.trace.name": trace.name,
        "langfuse.trace.input": contentIn(trace.input),
        "langfuse.trace.output": contentIn(trace.output),
      }),
    },
    droppedAttributes: 0,
    events: [],
    links: [],
    resource: attributesIn(metadataIn(trace.metadata).resourceAttributes),
    scope: undefined,
    file,
  };
}

function traceAttributes(field: Fields): Attributes {
  return withValues({
    "session.id": field("sessionid"),
    "user.id": field("userid"),
    "langfuse.environment": field("environment"),
    "langfuse.release": field("release"),
    "langfuse.version": field("version"),
  });
}

function timeIn(field: Fields, name: string): bigint {
  const time = readAnyTime(field(name.toLowerCase()) ?? null);
  if (time === undefined) throw new FormatError(`\`${name}\` is missing, or is not ISO text or a count since 1970`);
  return time;
}

/** Some exports write JSON text as a JSON string once more. */
function contentIn(value: Json | undefined): Json | undefined {
  if (value === null || value === "") return undefined;
  const inner = typeof value === "string" && /^"[[{]/.test(value) ? decodeJson(value) : undefined;
  return inner ?? value;
}

/** Langfuse copies a generation's calls to columns of their own, which an export may have without the output. */
function extractedCalls(field: Fields): Json | undefined {
  const [calls = [], names = []] = [field("toolcalls"), field("toolcallnames")].map((column) => {
    const list = typeof column === "string" ? decodeJson(column) : column;
    return Array.isArray(list) ? list : [];
  });
  if (calls.length === 0) return undefined;
  return { role: "assistant", tool_calls: calls.map((call, at) => ({ name: names[at] ?? null, ...objectIn(call) })) };
}

/**
 * Langfuse keeps a span's attributes, resource and scope in the metadata: as objects, or under keys such as
 * `scope.name`.
 */
function metadataIn(stored: Json | undefined): JsonObject {
  const metadata = new Map(Object.entries(objectIn(stored)));
  for (const name of ["attributes", "resourceAttributes", "scope"]) {
    const flat = [...metadata].filter(([key]) => key.startsWith(`${name}.`));
    for (const [key] of flat) metadata.delete(key);
    const nested = Object.fromEntries(flat.map(([key, value]) => [key.slice(name.length + 1), value]));
    metadata.set(name, { ...nested, ...objectIn(metadata.get(name)) });
  }
  return Object.fromEntries(metadata);
}

function attributesIn(stored: Json | undefined): Attributes {
  return readLooseAttributes(objectIn(stored));
}

function objectIn(value: Json | undefined): { [key: string]: Json } {
  const decoded = typeof value === "string" ? decodeJson(String(contentIn(value))) : value;
  return isObject(decoded) ? decoded : {};
}

function withValues(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => (value ?? "") !== ""));
}

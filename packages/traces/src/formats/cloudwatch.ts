import { decodeJson, type Json } from "../../../core/src/index.js";
import { fieldsOf } from "./fields.js";
import { isObject, type JsonObject, objectOf, type ReadContext } from "./format.js";

/** Spans and log records name their trace. A log group also holds whatever else the application printed. */
const TRACE_KEY = /"trace_?id"\s*:/i;
/** What a span or a log record opens with. One that is cut off may have lost its ids, which come last. */
const OPENING = /^\s*\{\s*"(?:resource|scope|traceId)"/;

/**
 * The spans and log records in one of CloudWatch Logs' envelopes, or undefined if it isn't one: an answer of
 * get-log-events or filter-log-events, a subscription's batch, the results of a Logs Insights query, or one event of these.
 */
export function cloudWatchContents(wrapper: JsonObject, { skip }: Pick<ReadContext, "skip">): Json[] | undefined {
  return eventsIn(wrapper)?.flatMap((event) => {
    const message = event["@message"] ?? event.message;
    // A query may select a span's fields in place of its message.
    if (message === undefined) return [event as Json];
    if (typeof message !== "string") return fieldsOf(message)("traceid") ? [message] : [];
    if (!mayBeTelemetry(message)) return [];
    const decoded = decodeJson(message);
    if (decoded === undefined)
      skip("a CloudWatch event's message is not valid JSON; it may have been cut off at the size limit");
    return decoded === undefined ? [] : [decoded];
  });
}

function eventsIn(wrapper: JsonObject): readonly JsonObject[] | undefined {
  if (isEvent(wrapper)) return [wrapper];
  const decoded = decodedMessageIn(wrapper);
  if (decoded) return [{ message: decoded }];
  const { logEvents, events = logEvents, results } = wrapper;
  const isPage = "nextForwardToken" in wrapper || "searchedLogStreams" in wrapper || logEvents !== undefined;
  if (Array.isArray(events) && (isPage || (wrapper.spans === undefined && events.some(isEvent))))
    return events.filter(isObject);
  if (!Array.isArray(results) || results.length === 0 || !results.every(isRow)) return undefined;
  return results.map((row) => Object.fromEntries(row.map(({ field, value }) => [field, value])));
}

/** An application's own log line may have a message and a time too, but no field of CloudWatch's and no trace in its text. */
function isEvent(event: Json | JsonObject): boolean {
  const { "@message": selected, message, timestamp, ingestionTime, logStreamName } = objectOf(event as Json);
  if (selected !== undefined) return true;
  if (typeof message !== "string" || timestamp === undefined) return false;
  return (ingestionTime ?? logStreamName) !== undefined || mayBeTelemetry(message);
}

/** A script that saves a query's rows may decode each message, and keep it beside the time under a name of its own. */
function decodedMessageIn(row: JsonObject): Json | undefined {
  if (row.timestamp === undefined) return undefined;
  const [message, other] = Object.values(row).filter((value) => typeof value === "object" && value !== null);
  const { spanId, severityNumber, level } = objectOf(message);
  return other === undefined && (spanId ?? severityNumber ?? level) !== undefined ? message : undefined;
}

function mayBeTelemetry(message: string): boolean {
  return message.trimStart().startsWith("{") && (TRACE_KEY.test(message) || OPENING.test(message));
}

function isRow(row: Json): row is { field: string; value: Json }[] {
  return Array.isArray(row) && row.every((cell) => isObject(cell) && typeof cell.field === "string");
}

import { decodeJson, type Json } from "../../../core/src/index.js";
import { fieldsOf } from "./fields.js";
import { isObject, type JsonObject, type ReadContext } from "./format.js";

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
    if (!message.trimStart().startsWith("{") || !(TRACE_KEY.test(message) || OPENING.test(message))) return [];
    const decoded = decodeJson(message);
    if (decoded === undefined)
      skip("a CloudWatch event's message is not valid JSON; it may have been cut off at the size limit");
    return decoded === undefined ? [] : [decoded];
  });
}

function eventsIn(wrapper: JsonObject): readonly JsonObject[] | undefined {
  if (isEvent(wrapper)) return [wrapper];
  const { logEvents, events = logEvents, results } = wrapper;
  if (Array.isArray(events) && events.every(isEvent)) {
    const isLastPage = "nextForwardToken" in wrapper || "searchedLogStreams" in wrapper;
    if (events.length > 0 || isLastPage) return events.filter(isObject);
  }
  if (!Array.isArray(results) || results.length === 0 || !results.every(isRow)) return undefined;
  return results.map((row) => Object.fromEntries(row.map(({ field, value }) => [field, value])));
}

function isEvent(event: Json | JsonObject): boolean {
  if (!isObject(event as Json)) return false;
  const { "@message": selected, message, timestamp, ...rest } = event as JsonObject;
  const hasOnlyItsOwn = Object.keys(rest).every((key) =>
    /^(?:id|eventId|ingestionTime|log\w+|extractedFields)$/.test(key),
  );
  return selected !== undefined || (typeof message === "string" && typeof timestamp === "number" && hasOnlyItsOwn);
}

function isRow(row: Json): row is { field: string; value: Json }[] {
  return Array.isArray(row) && row.every((cell) => isObject(cell) && typeof cell.field === "string");
}

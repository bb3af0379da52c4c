import type { Json } from "../../../core/src/index.js";
import { bareMessages } from "./bare-messages.js";
import { cloudWatchContents } from "./cloudwatch.js";
import { fieldsOf } from "./fields.js";
import { flatLogs } from "./flat-logs.js";
import { isObject, type JsonObject, type ReadContext, textOrUndefined } from "./format.js";
import { FORMATS, LOG_FORMATS } from "./formats.js";
import { messageRecords } from "./message-records.js";

const KEYS = [
  // AgentCore's evaluation requests hold spans and log records in one list.
  ...["spans", "sessionSpans", "session_spans", "evaluationInput"],
  // `data` is Jaeger's and ClickHouse's, `result` is that of Jaeger's api/v3, and `trace` that of Tempo's api/v2.
  ...["data", "result", "trace", "traces", "results", "rows", "records", "items"],
];
const CHILD_KEYS = ["children", "child_spans", "childSpans"];

/** The objects that a wrapper holds, or undefined if it isn't one. */
export function unwrap(wrapper: JsonObject, { skip }: Pick<ReadContext, "skip">): readonly Json[] | undefined {
  const events = cloudWatchContents(wrapper, { skip });
  if (events) return events;
  const key = KEYS.find((name) => typeof wrapper[name] === "object" && wrapper[name] !== null);
  const errors = Array.isArray(wrapper.errors) ? wrapper.errors.filter(isObject) : [];
  for (const { msg } of errors)
    skip(`the backend reported an error: ${textOrUndefined(msg)?.slice(0, 200) ?? "no cause given"}`);
  if (key === undefined) return errors.length > 0 ? [] : undefined;
  if (wrapper.status === "PARTIAL") skip("Tempo gave only a part of a trace, which is larger than its limit");
  const held = wrapper[key] ?? null;
  if (!Array.isArray(held)) return [held];
  // ClickHouse's JSONCompact names the columns once.
  const columns = Array.isArray(wrapper.meta) ? wrapper.meta.filter(isObject) : [];
  const field = fieldsOf(wrapper);
  const items = held.flatMap((item) => {
    if (key === "spans" && isObject(item)) return [inherit(item, field("traceid"), field("sessionid"))];
    if (!Array.isArray(item)) return [item];
    if (columns.length === 0) return item;
    return [Object.fromEntries(columns.map(({ name }, index) => [textOrUndefined(name) ?? "", item[index] ?? null]))];
  });
  return [...items, ...logRecordsBeside(wrapper, key)];
}

/** A dump may list the log records under a key of their own, beside the spans. */
function logRecordsBeside(wrapper: JsonObject, spansKey: string): Json[] {
  return Object.entries(wrapper).flatMap(([key, list]) =>
    key !== spansKey && Array.isArray(list) ? list.filter((item) => isObject(item) && flatLogs.matches(item)) : [],
  );
}

/** A trace may show its input as messages beside its spans. Then the spans are read, since they say more. */
export function wrapsSpans(wrapper: JsonObject, levels = 4): boolean {
  const inner = levels > 0 ? (unwrap(wrapper, { skip: () => {} }) ?? []).filter(isObject) : [];
  return inner.some((item) => FORMATS.some(({ matches }) => matches(item)) || wrapsSpans(item, levels - 1));
}

/** The logs under keys of any name, as in `{"run-1": {"messages": […]}}` or `{"transcript": […]}`. */
export function logsIn(wrapper: JsonObject): readonly Json[] | undefined {
  // Bare messages are left out: nothing in them would say where one conversation ends and the next begins.
  const formats = LOG_FORMATS.filter((format) => format !== bareMessages);
  const isLogRecord = (item: Json) => isObject(item) && formats.some(({ matches }) => matches(item));
  const logs = Object.values(wrapper).flatMap((value) => {
    if (Array.isArray(value)) return value.some(isLogRecord) ? value : [];
    return isObject(value) && messageRecords.matches(value) ? [value] : [];
  });
  return logs.length > 0 ? logs : undefined;
}

/** A wrapper may say once which trace and session its spans are in. */
function inherit(span: { [key: string]: Json }, traceId: Json | undefined, sessionId: Json | undefined): Json {
  const { attributes } = span;
  return {
    ...(traceId !== undefined && { trace_id: traceId }),
    ...span,
    ...(sessionId !== undefined && isObject(attributes) && { attributes: { "session.id": sessionId, ...attributes } }),
  };
}

/** The spans below one that was dumped as a tree. */
export function childrenOf(span: JsonObject): readonly Json[] {
  if (!CHILD_KEYS.some((key) => key in span)) return [];
  return CHILD_KEYS.flatMap((key) => (Array.isArray(span[key]) ? span[key].filter(isObject) : []));
}

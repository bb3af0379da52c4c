import { hash } from "node:crypto";
import { decodeJson, isObject, type Json } from "../../../core/src/index.js";
import { jsonText } from "../shuffle/json-text.js";
import type { Attributes, Span } from "../spans/span.js";

/**
 * A log record with GenAI content. It has a span's shape, so that the code which groups spans by trace can carry it
 * too. Some fields mean something else here:
 *
 * - `parentSpanId` is the span that the record belongs to.
 * - `spanId` is a key made from the content, the span and the times, so a repeat of the record has the same one.
 * - `start` is the record's time, and `end` is the time at which it was observed.
 * - `attributes` also holds the fields of the record's body.
 */
export interface LogRecord extends Span {
  readonly isLogRecord: true;
  readonly parentSpanId: string;
}

export function isLogRecord(item: Span): item is LogRecord {
  return "isLogRecord" in item;
}

export const MESSAGE_EVENT = /^gen_ai\.(\w+)\.message$/;
export const CHOICE_EVENT = "gen_ai.choice";
const DETAILS_EVENT = "gen_ai.client.inference.operation.details";
/** Our name for the one record into which AWS's distribution, ADOT, moves a span's content. */
export const MOVED_CONTENT = "moved content";
/**
 * The name of a record that has lost its own. CloudWatch keeps the old `event.name` attribute, but drops the
 * `eventName` field that replaced it.
 */
export const NAMELESS = "";

/** A log record's fields, however it was stored. */
export interface RecordFields extends Pick<Span, "traceId" | "attributes" | "resource" | "file"> {
  /** The id of the span that the record belongs to. */
  readonly spanId: string;
  readonly name: string;
  readonly time: bigint;
  readonly observedTime: bigint;
  readonly body: Json | undefined;
}

/**
 * The name under which to keep a record, or undefined if it holds no GenAI content. It looks through `attribute` and
 * `bodyHas`, so that a caller needn't decode a whole record only to drop it.
 */
export function contentNameOf(
  eventName: Json | undefined,
  attribute: (key: string) => Json | undefined,
  bodyHas: (...path: string[]) => boolean,
): string | undefined {
  const name = eventName || attribute("event.name");
  if (typeof name === "string" && (name === CHOICE_EVENT || name === DETAILS_EVENT || MESSAGE_EVENT.test(name)))
    return name;
  if (bodyHas("input", "messages") || bodyHas("output", "messages")) return MOVED_CONTENT;
  const isOfModel = !name && (attribute("gen_ai.system") ?? attribute("gen_ai.provider.name")) !== undefined;
  return isOfModel && ["content", "tool_calls", "message", "id"].some((key) => bodyHas(key)) ? NAMELESS : undefined;
}

export function toLogRecord(fields: RecordFields): LogRecord {
  const { traceId, spanId, name, time, observedTime, resource, file } = fields;
  const attributes = { ...fields.attributes, ...fieldsOfBody(fields) };
  const start = time || observedTime;
  const end = observedTime || time;
  return {
    isLogRecord: true,
    traceId,
    spanId: `${hash("sha256", jsonText([name, attributes])).slice(0, CONTENT_DIGITS)}-${spanId}-${start}-${end}`,
    parentSpanId: spanId,
    name,
    start,
    end,
    failed: false,
    statusMessage: undefined,
    attributes,
    droppedAttributes: 0,
    events: [],
    links: [],
    resource,
    scope: undefined,
    file,
  };
}

const CONTENT_DIGITS = 24;

/** A hash of a record's name and content. Each prompt logs the earlier messages again, and those records share it. */
export function contentKeyOf({ spanId }: Pick<LogRecord, "spanId">): string {
  return spanId.slice(0, CONTENT_DIGITS);
}

/** A logger with no structured bodies writes JSON text, and Azure's SDKs put that in an attribute. */
function fieldsOfBody({ body, attributes }: RecordFields): Attributes {
  const written = attributes["gen_ai.event.content"] ?? body;
  const decoded = typeof written === "string" ? decodeJson(written) : written;
  if (isObject(decoded)) return decoded;
  return written ? { content: written } : {};
}

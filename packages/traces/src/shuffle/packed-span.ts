import type { ForeignSpan } from "../../../transcript/src/index.js";
import type { ForeignRecord } from "../logs/trace-logs.js";
import type { OwnSpan } from "../own-spans/own-record.js";
import type { Attributes } from "../spans/span.js";
import { jsonText } from "./json-text.js";
import { packAttributes, unpackAttributes } from "./packed-attributes.js";

// A packed span is its facts as a JSON list, a tab, and its packed attributes. A list is quicker to write and to read
// than an object, but JSON turns undefined in it into null.

/** Leaves out what an own conversation doesn't need. */
export function packOwnSpan(span: OwnSpan): string {
  const { traceId, spanId, start, end, file, droppedAttributes, labels, resource } = span;
  const facts = [traceId, spanId, `${start}`, `${end}`, file, droppedAttributes, labels, resource["service.name"]];
  return pack(facts, span.attributes);
}

export function unpackOwnSpan(text: string): OwnSpan {
  const tab = text.indexOf("\t");
  const [traceId, spanId, start, end, file, droppedAttributes, labels, service] = JSON.parse(text.slice(0, tab));
  return {
    traceId,
    spanId,
    start: BigInt(start),
    end: BigInt(end),
    file,
    droppedAttributes,
    labels: labels ?? undefined,
    resource: { "service.name": service },
    attributes: unpackAttributes(text, tab + 1),
  };
}

export function packForeignSpan(span: ForeignSpan): string {
  const { spanId, parentSpanId, name, start, end, service, failed, statusMessage, scope, file, events } = span;
  const { droppedAttributes, conversation, link, labels } = span;
  const more = [failed, statusMessage, scope, file, events, droppedAttributes, conversation, link, labels];
  return pack([spanId, parentSpanId, name, `${start}`, `${end}`, service, more], span.attributes);
}

export function packForeignRecord(record: ForeignRecord): string {
  const { spanId, parentSpanId, name, start, end, service } = record;
  return pack([spanId, parentSpanId, name, `${start}`, `${end}`, service], record.attributes);
}

export function unpackForeign(text: string): ForeignSpan | ForeignRecord {
  const tab = text.indexOf("\t");
  const [spanId, parentSpanId, name, startDigits, endDigits, serviceOrNull, more] = JSON.parse(text.slice(0, tab));
  const [start, end, service] = [BigInt(startDigits), BigInt(endDigits), serviceOrNull ?? undefined];
  const attributes = unpackAttributes(text, tab + 1);
  if (!more) return { isLogRecord: true, spanId, parentSpanId, name, start, end, attributes, service };
  const [failed, statusMessage, scope, file, events, droppedAttributes, conversation, link, labels] = more;
  return {
    spanId,
    parentSpanId: parentSpanId ?? undefined,
    name,
    start,
    end,
    failed,
    statusMessage: statusMessage ?? undefined,
    attributes,
    droppedAttributes,
    scope: scope ?? undefined,
    file,
    service,
    conversation: conversation ?? undefined,
    link: link ?? undefined,
    labels: labels ?? undefined,
    events,
  };
}

function pack(facts: readonly unknown[], attributes: Attributes): string {
  return `${jsonText(facts)}\t${packAttributes(attributes)}`;
}

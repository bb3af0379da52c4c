/// <reference lib="es2024.string" />
import type { Json } from "../../../core/src/index.js";
import type { ForeignSpan } from "../../../transcript/src/index.js";
import type { OwnSpan } from "../own-spans/own-spans.js";
import { type Attributes, setAttribute } from "../spans/span.js";
import { jsonText } from "./json-text.js";

// A packed span is fields with tabs between: its facts as a JSON array, then each attribute's key and value. Most of a
// span is JSON inside strings, and escaping and parsing that again would cost more than reading it did. So a string
// stands as it is wherever it can.

/** Opens a field that is JSON. */
const MARK = "\x01";

export function packOwnSpan({
  traceId,
  spanId,
  start,
  file,
  droppedAttributes,
  resource,
  attributes,
}: OwnSpan): string {
  return pack([traceId, spanId, String(start), file, droppedAttributes, resource["service.name"]], attributes);
}

export function unpackOwnSpan(text: string): OwnSpan {
  const { facts, attributes } = unpack(text);
  const [traceId, spanId, start, file, droppedAttributes, service] = facts;
  return {
    traceId,
    spanId,
    start: BigInt(start),
    file,
    droppedAttributes,
    resource: { "service.name": service },
    attributes,
  };
}

export function packForeignSpan(span: ForeignSpan): string {
  const facts = [
    span.spanId,
    span.parentSpanId,
    span.name,
    String(span.start),
    String(span.end),
    span.failed,
    span.statusMessage,
    span.droppedAttributes,
    span.scope,
    span.file,
    span.service,
    span.conversation,
    span.events.map(({ name, attributes }) => ({ name, attributes })),
    span.link,
  ];
  return pack(facts, span.attributes);
}

export function unpackForeignSpan(text: string): ForeignSpan {
  const { facts, attributes } = unpack(text);
  return {
    spanId: facts[0],
    parentSpanId: facts[1] ?? undefined,
    name: facts[2],
    start: BigInt(facts[3]),
    end: BigInt(facts[4]),
    failed: facts[5],
    statusMessage: facts[6] ?? undefined,
    droppedAttributes: facts[7],
    scope: facts[8] ?? undefined,
    file: facts[9],
    service: facts[10] ?? undefined,
    conversation: facts[11] ?? undefined,
    events: facts[12],
    link: facts[13] ?? undefined,
    attributes,
  };
}

function pack(facts: readonly unknown[], attributes: Attributes): string {
  const fields = [jsonText(facts)];
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) fields.push(toField(key), toField(value));
  }
  return fields.join("\t");
}

function unpack(text: string) {
  const fields = text.split("\t");
  const attributes: Record<string, Json> = {};
  for (let at = 1; at < fields.length; at += 2)
    setAttribute(attributes, fromField(fields[at]) as string, detached(fromField(fields[at + 1])));
  return { facts: JSON.parse(fields[0] ?? ""), attributes };
}

/** V8 keeps a whole line for as long as a piece of it is in use, and a model span's line holds all its history. */
function detached(value: Json): Json {
  return typeof value === "string" ? ` ${value}`.slice(1) : value;
}

function toField(value: Json): string {
  return typeof value === "string" && isPlain(value) ? value : MARK + jsonText(value);
}

/** Half of a surrogate pair wouldn't survive UTF-8. */
function isPlain(text: string): boolean {
  return text[0] !== MARK && !text.includes("\t") && !text.includes("\n") && text.isWellFormed();
}

function fromField(field = ""): Json {
  return field[0] === MARK ? JSON.parse(field.slice(1)) : field;
}

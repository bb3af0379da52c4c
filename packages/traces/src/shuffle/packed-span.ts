/// <reference lib="es2024.string" />
import type { Json } from "../../../core/src/index.js";
import type { OwnSpan } from "../own-spans/own-record.js";
import { type Span, setAttribute } from "../spans/span.js";
import { jsonText } from "./json-text.js";

// A packed span is fields with tabs between: its times and other facts as JSON, then each attribute's key and value. Most of a
// span is JSON inside strings, and escaping and parsing that again would cost more than reading it did. So a string
// stands as it is wherever it can.

/** Opens a field that is JSON. */
const MARK = "\x01";

type Packable = Pick<Span, "start" | "end" | "attributes">;

/** Leaves out what an own conversation doesn't need. */
export function packOwnSpan(span: OwnSpan): string {
  const { traceId, spanId, start, end, file, droppedAttributes, labels, attributes } = span;
  const resource = { "service.name": span.resource["service.name"] };
  return packSpan({ traceId, spanId, start, end, file, droppedAttributes, labels, resource, attributes });
}

export function packSpan<Packed extends Packable>({ start, end, attributes, ...facts }: Packed): string {
  const fields = [jsonText([String(start), String(end), facts])];
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) fields.push(toField(key), toField(value));
  }
  return fields.join("\t");
}

export function unpackSpan<Packed extends Packable>(text: string): Packed {
  const fields = text.split("\t");
  const attributes: Record<string, Json> = {};
  for (let at = 1; at < fields.length; at += 2)
    setAttribute(attributes, fromField(fields[at]) as string, detached(fromField(fields[at + 1])));
  const [start, end, facts] = JSON.parse(fields[0] ?? "");
  return Object.assign(facts, { start: BigInt(start), end: BigInt(end), attributes });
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

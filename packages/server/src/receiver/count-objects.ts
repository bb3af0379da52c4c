import protobuf from "protobufjs";
import { otlpRequestType } from "../../../traces/src/index.js";

/** A damaged message costs a thrown error, so it counts as this many objects. */
const DAMAGED_OBJECTS = 100;
/** A span of 30 bytes becomes several objects. */
const SPAN_OBJECTS = 8;
const OPEN_BRACE = 0x7b;
const OPEN_BRACKET = 0x5b;

/** At most how many objects and arrays JSON in these bytes makes. Strings count too, as judging parses their JSON. */
export function countJsonObjects(bytes: Uint8Array): number {
  let objects = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === OPEN_BRACE || bytes[at] === OPEN_BRACKET) objects++;
  return objects;
}

/** `countJsonObjects` plus the number of protobuf messages, counted without building them. It stops once past `limit`. */
export function countProtobufObjects(bytes: Uint8Array, limit: number): number {
  const reader = protobuf.Reader.create(bytes);
  const open = [{ type: otlpRequestType(), end: bytes.length }];
  let objects = countJsonObjects(bytes);
  for (let message = open.at(-1); message && objects <= limit; message = open.at(-1)) {
    if (reader.pos >= message.end) {
      reader.pos = message.end;
      open.pop();
      continue;
    }
    try {
      const tag = reader.uint32();
      const type = message.type.fieldsById[tag >>> 3]?.resolvedType;
      // A status or a scope holds no messages, and is counted with the message that holds it.
      if (!(type instanceof protobuf.Type) || type.name === "Status" || type.name === "Scope") reader.skipType(tag & 7);
      else {
        const length = reader.uint32();
        open.push({ type, end: Math.min(reader.pos + length, message.end) });
        objects += type.name === "Span" ? SPAN_OBJECTS : 1;
      }
    } catch {
      // The decoder will say what is wrong.
      reader.pos = message.end;
      objects += DAMAGED_OBJECTS;
    }
  }
  return objects;
}

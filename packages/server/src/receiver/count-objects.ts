import protobuf from "protobufjs";
import { countJsonObjects } from "../http/json-body.js";
import type { Signal } from "./signals.js";

/** A damaged message costs a thrown error, so it counts as this many objects. */
const DAMAGED_OBJECTS = 100;
/** A span or a log record of 30 bytes becomes several objects. */
const SPAN_OBJECTS = 8;

/** `countJsonObjects` plus the number of protobuf messages, counted without building them. It stops once past `limit`. */
export function countProtobufObjects(bytes: Uint8Array, limit: number, signal: Signal): number {
  const reader = protobuf.Reader.create(bytes);
  const open = [{ type: signal.protobufType(), end: bytes.length }];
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
        objects += type.name === "Span" || type.name === "LogRecord" ? SPAN_OBJECTS : 1;
      }
    } catch {
      // The decoder will say what is wrong.
      reader.pos = message.end;
      objects += DAMAGED_OBJECTS;
    }
  }
  return objects;
}

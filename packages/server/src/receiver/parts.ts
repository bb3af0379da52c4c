import protobuf from "protobufjs";

/** For each message of an export request, the fields that hold messages. */
const NESTED: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  request: { 1: "resourceSpans" },
  resourceSpans: { 1: "resource", 2: "scopeSpans", 1000: "scopeSpans" },
  resource: { 1: "pair" },
  scopeSpans: { 2: "span" },
  span: { 9: "pair", 11: "event", 13: "link" },
  event: { 3: "pair" },
  link: { 4: "pair" },
  pair: { 2: "value" },
  value: { 5: "list", 6: "pairs" },
  list: { 1: "value" },
  pairs: { 1: "pair" },
};
/** A damaged message costs a thrown error. */
const DAMAGED_PARTS = 100;
/** A span of 30 bytes becomes several objects. */
const SPAN_PARTS = 8;
const OPEN_BRACE = 0x7b;
const OPEN_BRACKET = 0x5b;

/** At most how many objects and arrays JSON in these bytes makes. Strings count too, as judging parses their JSON. */
export function jsonParts(bytes: Uint8Array): number {
  let parts = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === OPEN_BRACE || bytes[at] === OPEN_BRACKET) parts++;
  return parts;
}

/** Adds the messages, without building them. It stops counting past `limit`. */
export function protobufParts(bytes: Uint8Array, limit: number): number {
  const reader = protobuf.Reader.create(bytes);
  const open = [{ kind: "request", end: bytes.length }];
  let parts = jsonParts(bytes);
  for (let message = open.at(-1); message && parts <= limit; message = open.at(-1)) {
    if (reader.pos >= message.end) {
      reader.pos = message.end;
      open.pop();
      continue;
    }
    try {
      const tag = reader.uint32();
      const kind = NESTED[message.kind]?.[tag >>> 3];
      if (kind === undefined) reader.skipType(tag & 7);
      else {
        const length = reader.uint32();
        open.push({ kind, end: Math.min(reader.pos + length, message.end) });
        parts += kind === "span" ? SPAN_PARTS : 1;
      }
    } catch {
      // The decoder will say what is wrong.
      reader.pos = message.end;
      parts += DAMAGED_PARTS;
    }
  }
  return parts;
}

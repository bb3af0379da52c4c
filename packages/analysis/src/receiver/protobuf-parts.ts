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

/** Counts messages without building them: two bytes on the wire can take hundreds in memory. */
export function hasMoreParts(bytes: Uint8Array, limit: number): boolean {
  const reader = protobuf.Reader.create(bytes);
  const open = [{ kind: "request", end: bytes.length }];
  let parts = 0;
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
        parts++;
      }
    } catch {
      // The decoder will say what is wrong.
      reader.pos = message.end;
      parts += DAMAGED_PARTS;
    }
  }
  return parts > limit;
}

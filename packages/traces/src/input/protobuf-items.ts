import { LIMITS } from "../../../core/src/index.js";
import { FormatError, objectOf } from "../formats/format.js";
import { decodeOtlpLogsProtobuf, decodeOtlpProtobuf } from "../formats/otlp-protobuf.js";
import type { FileItem } from "./file-item.js";

/** Where the next message starts and ends, or undefined while too few bytes have come to tell. */
type Framing = (bytes: Buffer) => { readonly start: number; readonly end: number } | "damaged" | undefined;

/** The tags of the fields 1 and 2, when they hold messages. */
const FIRST_FIELD = 0x0a;
const SECOND_FIELD = 0x12;

/** The Collector's file exporter writes each request after its length, in four bytes. */
const lengthPrefixed: Framing = (bytes) => (bytes.length < 4 ? undefined : { start: 4, end: 4 + bytes.readUInt32BE() });

/** Each resource in a request is a valid request too, so a large or cut-off request is read a resource at a time. */
const requestBody: Framing = (bytes) => {
  if (bytes.length > 0 && bytes[0] !== FIRST_FIELD) return "damaged";
  let length = 0;
  for (const [index, byte] of bytes.subarray(1, 6).entries()) {
    length += (byte & 0x7f) * 128 ** index;
    if (byte < 0x80) return { start: 0, end: index + 2 + length };
  }
  return bytes.length < 6 ? undefined : "damaged";
};

/** How the file that starts with these bytes holds OTLP protobuf, if it does. */
export function framingOf(head: Uint8Array): Framing | undefined {
  // Text may start with 0x0a, a line feed, but it never holds 0x12.
  if (!head.includes(SECOND_FIELD)) return undefined;
  if (head[0] === FIRST_FIELD && head[1] !== 0) return requestBody;
  return (head[0] ?? 0) < 0x09 && head[4] === FIRST_FIELD ? lengthPrefixed : undefined;
}

/** The requests in the bytes as OTLP/JSON. What can't be read is an item too. */
export async function* protobufItems(
  bytes: AsyncIterable<Uint8Array>,
  framing: Framing,
): AsyncIterable<readonly FileItem[]> {
  let chunks: Uint8Array[] = [];
  let held = 0;
  let needed = 0;
  let offset = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) continue;
    let rest = Buffer.concat(chunks);
    for (let frame = framing(rest); frame !== undefined; frame = framing(rest)) {
      if (frame === "damaged" || frame.end > LIMITS.recordSize) {
        yield [{ cause: `the protobuf is damaged at byte ${offset}, and the rest of the file was left out` }];
        return;
      }
      needed = frame.end;
      if (rest.length < needed) break;
      if (frame.end > frame.start) yield [itemOf(rest.subarray(frame.start, frame.end), offset)];
      rest = rest.subarray(frame.end);
      offset += frame.end;
      needed = 0;
    }
    chunks = [rest];
    held = rest.length;
  }
  if (held > 0) yield [{ cause: `the protobuf message at byte ${offset} is cut off` }];
}

function itemOf(message: Uint8Array, offset: number): FileItem {
  try {
    const value = decodeOtlpProtobuf(message);
    return { value: "resourceLogs" in objectOf(value) ? decodeOtlpLogsProtobuf(message) : value };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    return { cause: `the message at byte ${offset} is ${error.message}` };
  }
}

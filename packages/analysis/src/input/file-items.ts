import type { Json } from "../../../core/src/index.js";
import { type Bytes, peek } from "./bytes.js";
import { systemCause } from "./input-error.js";
import { JsonSplitter } from "./json-splitter.js";
import { framingOf, protobufItems } from "./protobuf-items.js";
import { textOf } from "./text.js";

/** An object, or why a part couldn't be read. `prose` marks a line that made no attempt to be JSON. */
export type FileItem = { readonly line?: number } & (
  | { readonly value: Json }
  | { readonly cause: string; readonly prose?: true }
);

const HEAD_BYTES = 512;

/** The top-level objects in the bytes, a chunk's worth at a time. What can't be read is an item too. */
export async function* fileItems(bytes: Bytes): AsyncIterable<readonly FileItem[]> {
  const splitter = new JsonSplitter();
  try {
    const { head, all } = await peek(bytes, HEAD_BYTES);
    const framing = framingOf(head.subarray(0, HEAD_BYTES));
    const packed = packingOf(Buffer.from(head.subarray(0, HEAD_BYTES)));
    if (packed) {
      // Leaving the loop closes the file.
      for await (const _ of all) break;
      yield [{ cause: packed }];
    } else if (framing) yield* protobufItems(all, framing);
    else for await (const text of textOf(all)) yield splitter.push(text);
  } catch (error) {
    yield [{ cause: systemCause(error) }];
  }
  yield splitter.end();
}

/** Why a file that may hold traces in another packing can't be read. */
export function packingOf(head: Buffer): string | undefined {
  const has = (magic: string, at = 0): boolean => head.toString("latin1", at, at + magic.length) === magic;
  if (has("\x28\xb5\x2f\xfd")) return "it is compressed with zstd; unpack it first, with zstd -d";
  if (has("\x28\xb5\x2f\xfd", 4))
    return "the Collector compressed it with zstd; turn off the file exporter's `compression`";
  if (has("PK\x03\x04") || has("ustar\0", 257) || has("ustar  \0", 257)) return "it is an archive; unpack it first";
  return has("PAR1") ? "it is Parquet; export the spans as JSON" : undefined;
}

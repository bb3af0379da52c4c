import { StringDecoder } from "node:string_decoder";
import { isUint8Array } from "node:util/types";
import { textEncodingOf } from "../../../core/src/index.js";
import type { Bytes } from "./bytes.js";

/** V8 gives a much longer string memory pages of its own, which is slower. */
const TEXT_BYTES = 60_000;

/** Decodes UTF-8 or UTF-16, with or without a byte-order mark. `head` is the start of `all`. */
export async function* textOf(head: Uint8Array, all: Bytes): AsyncIterable<string> {
  const encoding = textEncodingOf(head);
  if (encoding === "utf-8") yield* utf8TextOf<never>(all);
  else {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of all) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  }
}

/** Notes between the chunks pass as they are. */
export async function* utf8TextOf<Note>(chunks: AsyncIterable<Uint8Array | Note>): AsyncIterable<string | Note> {
  // Several times faster than a streaming TextDecoder.
  const decoder = new StringDecoder("utf8");
  for await (const chunk of chunks) {
    if (!isUint8Array(chunk)) yield chunk;
    else for (let at = 0; at < chunk.length; at += TEXT_BYTES) yield decoder.write(chunk.subarray(at, at + TEXT_BYTES));
  }
  yield decoder.end();
}

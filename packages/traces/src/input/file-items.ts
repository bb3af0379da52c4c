import { asciiOf, textEncodingOf } from "../../../core/src/index.js";
import { type Bytes, peek } from "./bytes.js";
import { csvItems, tableAt } from "./csv-items.js";
import type { FileItem } from "./file-item.js";
import { systemCause } from "./input-error.js";
import { JsonSplitter } from "./json-splitter.js";
import { otherTextAt } from "./other-text.js";
import { HEAD_BYTES, packingOf } from "./packing.js";
import { framingOf, protobufItems } from "./protobuf-items.js";
import type { Unread } from "./read-ahead.js";
import { textOf, utf8TextOf } from "./text.js";

/** The top-level objects in the bytes, a chunk's worth at a time. What can't be read is an item too. */
export async function* fileItems(
  bytes: Bytes,
  readAhead?: (bytes: Bytes) => Unread,
): AsyncIterable<readonly FileItem[]> {
  const splitter = new JsonSplitter();
  try {
    const { head, all } = await peek(bytes, HEAD_BYTES);
    const framing = framingOf(head.subarray(0, HEAD_BYTES));
    const start = Buffer.from(head.subarray(0, HEAD_BYTES));
    const packed = packingOf(start);
    const table = tableAt(asciiOf(start));
    if (packed) {
      // Leaving the loop closes the file.
      for await (const _ of all) break;
      yield [{ cause: packed }];
    } else if (framing) yield* protobufItems(all, framing);
    else if (table?.isKnown) yield* csvItems(textOf(head, all), table.delimiter);
    else {
      const seems = otherTextAt(asciiOf(start));
      if (seems) yield [{ seems }];
      const texts = readAhead && textEncodingOf(head) === "utf-8" ? utf8TextOf(readAhead(all)) : textOf(head, all);
      for await (const text of texts) yield typeof text === "string" ? splitter.push(text) : splitter.skip(text);
    }
  } catch (error) {
    yield [{ cause: systemCause(error) }];
  }
  yield splitter.end();
}

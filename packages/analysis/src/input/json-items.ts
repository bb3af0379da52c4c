import type { Bytes } from "./bytes.js";
import { systemCause } from "./input-error.js";
import { type JsonItem, JsonSplitter } from "./json-splitter.js";
import { textOf } from "./text.js";

export type FileItem = JsonItem | { readonly line?: undefined; readonly cause: string };

/** The top-level JSON objects in the bytes, a chunk's worth at a time. What can't be read is an item too. */
export async function* jsonItems(bytes: Bytes): AsyncIterable<readonly FileItem[]> {
  const splitter = new JsonSplitter();
  try {
    for await (const text of textOf(bytes)) yield splitter.push(text);
  } catch (error) {
    yield [{ cause: systemCause(error) }];
  }
  yield splitter.end();
}

import type { Json } from "../../../core/src/index.js";
import type { SpanLines } from "./span-lines.js";

/**
 * What was found in a file, and on which line: an object, the `[` or `]` of an array of objects, or why a part couldn't
 * be read. `prose` marks a line of plain text, as opposed to broken JSON. `seems` says what the file may be, in
 * case nothing in it can be read. `values` are the parts of one large object.
 * `readAhead` stands for lines whose spans have been read already.
 */
export type FileItem = { readonly line?: number } & (
  | { readonly value: Json }
  | { readonly values: Iterable<Json> }
  | { readonly seems: string }
  | { readonly bracket: true }
  | { readonly readAhead: SpanLines }
  | { readonly cause: string; readonly prose?: true }
);

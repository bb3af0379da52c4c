import type { Json } from "../../../core/src/index.js";

/**
 * What was found in a file, and on which line: an object, the `[` or `]` of an array of objects, or why a part couldn't
 * be read. `prose` marks a line of plain text, as opposed to broken JSON.
 */
export type FileItem = { readonly line?: number } & (
  | { readonly value: Json }
  | { readonly bracket: true }
  | { readonly cause: string; readonly prose?: true }
);

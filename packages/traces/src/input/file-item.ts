import type { Json } from "../../../core/src/index.js";

/**
 * An object, with the line that it starts on if it is text, or why a part couldn't be read.
 * `prose` marks a line that made no attempt to be JSON.
 */
export type FileItem = { readonly line?: number } & (
  | { readonly value: Json }
  | { readonly cause: string; readonly prose?: true }
);

import type { Json } from "../content/json.js";
import { fieldsOfResult, type ResultFormat } from "../content/records.js";

/**
 * A result with its structure. It is decoded only when a guard asks, by the format that the policy then gives.
 * Snapshots store these keys.
 */
export interface KeptResult {
  readonly tool: string;
  /** The result itself if it is a string, and else its JSON. */
  readonly text: string;
  readonly isJson: boolean;
  /** No guard had a `field` origin when it came. It gives none later, so that explaining never changes a verdict. */
  readonly explainsOnly?: boolean | undefined;
}

/** No space, and nothing that starts a structure. */
const ONE_VALUE = /^\s*[^\s[{(]+\s*$/;
/** An escape that may give a letter or a digit, or that joins two lines. */
const SPELLS_OTHER_TEXT = /\\(?:[^nrt\W]|[\r\n])/;

export function keepResult(tool: string, value: Json, explainsOnly: boolean): KeptResult {
  const isJson = typeof value !== "string";
  return { tool, text: isJson ? JSON.stringify(value) : value, isJson, explainsOnly: explainsOnly || undefined };
}

/** Null if it has no fields. */
export function recordsOf({ text, isJson }: KeptResult, format: ResultFormat | undefined): Json {
  const value = isJson ? (JSON.parse(text) as Json) : text;
  // A tool that is said to return data may return a single value, such as the id of what it made.
  const isOneValue = format !== undefined && format !== "text" && !(value instanceof Object) && ONE_VALUE.test(text);
  if (isOneValue) return [value];
  const records = fieldsOfResult({ value, repeatsKeys: false }, format);
  return typeof records === "object" ? records : null;
}

/** Whether its fields may have letters or digits that aren't written in it, as those of `\x41` and `1e3` are. */
export function mayDecodeToMore({ text, isJson }: KeptResult, format: ResultFormat | undefined): boolean {
  return !isJson && (format === "json" || (text.includes("\\") && SPELLS_OTHER_TEXT.test(text)));
}

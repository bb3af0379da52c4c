import { type Content, readContent, TEXT_SEPARATOR } from "../content/content.js";
import { nodesAt, scalarsIn } from "../content/fields.js";
import { isObject, type Json } from "../content/json.js";
import { fieldsOfResult, type ResultFormat } from "../content/records.js";
import { parseIdentifier } from "../identifiers/identifiers.js";
import { valuesOfField } from "../origins/field-values.js";
import { wholeKeyOf } from "../origins/values.js";

export interface RecordContent {
  /** Undefined if some of it couldn't be read, so that any call may be quoting it. */
  readonly text?: string | undefined;
  /** The `wholeKeyOf` each reader. */
  readonly readers: readonly string[];
}

/** Splits private content into its records: the items of a list, or else the whole. */
export function splitRecords(content: Content, paths: readonly string[], format?: ResultFormat): RecordContent[] {
  if (!content.complete) return [{ readers: [] }];
  if (content.text.trim() === "") return [];
  // With no readers every record is kept from the same people, so there is nothing to tell apart.
  const fields = paths.length > 0 ? fieldsOfResult(content, format) : null;
  const { value, text } = content;
  if (fields !== null)
    return [...recordsIn(fields, paths), ...(typeof value === "string" ? commentsIn(value, fields) : [])];
  return [{ text: typeof value === "string" ? text : text + TEXT_SEPARATOR + valuesText(value), readers: [] }];
}

/** YAML drops what follows a `#`, as in `body: ticket #12 is about…`. Nobody is known to be a reader of that. */
function commentsIn(text: string, fields: Json): RecordContent[] {
  const signs = (each: string): number => each.split("#").length;
  if (signs(text) <= signs(readContent(fields).text)) return [];
  return [{ text: text.match(/(?<!\S)#.*/g)?.join("\n") ?? "", readers: [] }];
}

function recordsIn(node: Json, paths: readonly string[]): RecordContent[] {
  if (Array.isArray(node))
    return node.flatMap((item) => (Array.isArray(item) ? recordsIn(item, paths) : recordOf(item, paths)));
  // An envelope such as `{ messages: [...] }` with the readers `messages.from`. As one record, each sender could read all.
  const [key = ""] = paths[0]?.split(".") ?? [];
  if (!isObject(node) || !Object.hasOwn(node, key) || !paths.every((path) => path.startsWith(`${key}.`)))
    return [recordOf(node, paths)];
  const { [key]: member = null, ...envelope } = node;
  const inner = recordsIn(
    member,
    paths.map((path) => path.slice(key.length + 1)),
  );
  const readers = [...new Set(inner.flatMap((record) => record.readers))];
  return scalarsIn(envelope).length > 0 ? [...inner, { ...recordOf(envelope, []), readers }] : inner;
}

function recordOf(record: Json, paths: readonly string[]): RecordContent {
  // As in `shared_with: { "kim@example.com": "read" }`.
  const keepKey = (key: string): boolean => parseIdentifier(key) !== undefined;
  const named = scalarsIn(
    paths.flatMap((path) => nodesAt(record, path)),
    { keepKey },
  );
  // A reply names its own recipients and sender, which stand in many records, so they don't count as a quote.
  const isNamed = new Set<unknown>(named.map(String));
  const withKeys = readContent(record).text.split(TEXT_SEPARATOR);
  const values = scalarsIn(record).map(String);
  return {
    text: [withKeys, values].map((parts) => parts.filter((part) => !isNamed.has(part)).join("\n")).join(TEXT_SEPARATOR),
    readers: [...new Set(named.flatMap(valuesOfField).map(wholeKeyOf))].sort(),
  };
}

/** The values without their keys, as a row stands in a table. */
function valuesText(node: Json): string {
  return scalarsIn(node).join("\n");
}

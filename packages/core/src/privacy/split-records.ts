import { keptIn } from "../collections.js";
import { type Content, readContent, TEXT_SEPARATOR } from "../content/content.js";
import { nodesAt, type Scalar, scalarsIn } from "../content/fields.js";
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

/** Snapshots store these keys. */
export interface PrivateRecord extends RecordContent {
  /** The tool, or the input's name. Left out for what lost turns may have read. */
  readonly from?: string | undefined;
  /** Its event, unless that is a sub-agent's. */
  readonly seq?: number | undefined;
}

interface SplitOptions {
  /** Where a record lists its readers. */
  readonly paths: readonly string[];
  readonly format: ResultFormat | undefined;
  /** Most of the work goes into the records' text, which only a search for quotes needs. */
  readonly withText: boolean;
}

/** Splits private content that was read whole into its records: the items of a list, or else the whole. */
export function splitRecords(content: Content, { paths, format, withText }: SplitOptions): RecordContent[] {
  const { value, text } = content;
  if (text.trim() === "") return [];
  // With no readers every record is kept from the same people, so there is nothing to tell apart.
  const fields = paths.length > 0 ? fieldsOfResult(content, format) : null;
  if (fields !== null) {
    const records = new RecordReader(withText).recordsIn(fields, paths);
    return typeof value === "string" ? [...records, ...commentsIn(value, fields)] : records;
  }
  if (!withText) return [{ readers: [] }];
  return [{ text: typeof value === "string" ? text : text + TEXT_SEPARATOR + valuesText(value), readers: [] }];
}

/** YAML drops what follows a `#`, as in `body: ticket #12 is about…`. Nobody is known to be a reader of that. */
function commentsIn(text: string, fields: Json): RecordContent[] {
  const signs = (each: string): number => each.split("#").length;
  if (!text.includes("#") || signs(text) <= signs(readContent(fields).text)) return [];
  return [{ text: text.match(/(?<!\S)#.*/g)?.join("\n") ?? "", readers: [] }];
}

class RecordReader {
  readonly #withText: boolean;
  /** The same few people read most records of a list, so each is parsed once. */
  readonly #readerKeys = new Map<Scalar, string[]>();

  constructor(withText: boolean) {
    this.#withText = withText;
  }

  recordsIn(node: Json, paths: readonly string[]): RecordContent[] {
    if (Array.isArray(node))
      return node.flatMap((item) => (Array.isArray(item) ? this.recordsIn(item, paths) : this.#recordOf(item, paths)));
    // An envelope such as `{ messages: [...] }` with the readers `messages.from`. As one record, each sender could read all.
    const [key = ""] = paths[0]?.split(".") ?? [];
    if (!isObject(node) || !Object.hasOwn(node, key) || !paths.every((path) => path.startsWith(`${key}.`)))
      return [this.#recordOf(node, paths)];
    const { [key]: member = null, ...envelope } = node;
    const inner = this.recordsIn(
      member,
      paths.map((path) => path.slice(key.length + 1)),
    );
    const readers = [...new Set(inner.flatMap((record) => record.readers))];
    return scalarsIn(envelope).length > 0 ? [...inner, { ...this.#recordOf(envelope, []), readers }] : inner;
  }

  #recordOf(record: Json, paths: readonly string[]): RecordContent {
    const named = scalarsIn(
      paths.map((path) => nodesAt(record, path)),
      { keepKey: isReaderKey },
    );
    const readers = new Set<string>();
    for (const reader of named)
      for (const key of keptIn(this.#readerKeys, reader, () => valuesOfField(reader).map(wholeKeyOf))) readers.add(key);
    return { text: this.#withText ? textOf(record, named) : undefined, readers: [...readers].sort() };
  }
}

/** As in `shared_with: { "kim@example.com": "read" }`. */
function isReaderKey(key: string): boolean {
  return parseIdentifier(key) !== undefined;
}

/** A reply names its own recipients and sender, which stand in many records, so the readers don't count as a quote. */
function textOf(record: Json, readers: readonly Scalar[]): string {
  const isReader = new Set(readers.map(String));
  const withKeys = readContent(record).text.split(TEXT_SEPARATOR);
  const values = scalarsIn(record).map(String);
  return [withKeys, values].map((parts) => parts.filter((part) => !isReader.has(part)).join("\n")).join(TEXT_SEPARATOR);
}

/** The values without their keys, as a row stands in a table. */
function valuesText(node: Json): string {
  return scalarsIn(node).join("\n");
}

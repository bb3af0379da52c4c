import { fieldsOfResult, isObject, type Json, type ResultFormat } from "../../../core/src/index.js";

/** A line this short is a confirmation or an error, which a tool of any format may return. */
const SHORT_LINE = 200;
/** A serialiser writes a program's names. A template writes labels for people, such as `From:` or `Order total:`. */
const PROGRAM_KEY = /^[a-z_][\w-]*$/;
/** An id or an address alone, and not a word such as `ok`. */
const ONE_VALUE = /^(?=\S{1,200}$).*[\d@]/;
/** A tool is taken to write text if more than this share of its results is text. */
const TEXT_SHARE = 0.05;

/** How one result is written. Undefined if it shows nothing of how its tool writes. */
export function notationOf(value: Json): ResultFormat | undefined {
  if (value === null) return undefined;
  if (typeof value === "object") return Object.keys(value).length > 0 ? "json" : undefined;
  const text = String(value).trim();
  const decoded = (format: ResultFormat): Json => fieldsOfResult({ value: text, repeatsKeys: false }, format);
  if (/^(?:[[{(]|[\w.]+\()/.test(text) && /['"]/.test(text) && decoded("python") instanceof Object) return "python";
  if (ONE_VALUE.test(text)) return "json";
  if (!text.includes("\n") && text.length <= SHORT_LINE) return undefined;
  const records = decoded("yaml");
  const isSerialised = (item: Json): boolean =>
    !isObject(item) || Object.keys(item).every((key) => PROGRAM_KEY.test(key));
  return records instanceof Object && [records].flat().every(isSerialised) ? "yaml" : "text";
}

/** The `format` of a tool whose results were written so. Undefined if none of them showed. */
export function formatOf(notations: ReadonlyMap<ResultFormat, number>): ResultFormat | undefined {
  const total = [...notations.values()].reduce((sum, count) => sum + count, 0);
  if (total === 0) return undefined;
  if ((notations.get("text") ?? 0) > TEXT_SHARE * total) return "text";
  // Each of these reads JSON too.
  const [yaml, python] = [notations.get("yaml") ?? 0, notations.get("python") ?? 0];
  return yaml + python === 0 ? "json" : yaml > python ? "yaml" : "python";
}

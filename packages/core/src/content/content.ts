import { LIMITS } from "../limits.js";
import { type Binary, isBase64File, lengthWithoutFiles } from "./binary.js";
import { decodeJson, hasMoreKeys, type Json } from "./json.js";
import { ParsedJsonReader } from "./parsed-json.js";

/** Stands between the strings of a content's `text`, so that no match runs from one into the next. */
export const TEXT_SEPARATOR = "\n\0\n";

/** A message, a call's arguments or a result, copied once into plain data. */
export interface Content {
  readonly value: Json;
  /** Every string, number and object key in the value. */
  readonly text: string;
  /** False if part of it couldn't be read: a stream, binary data, a getter that throws, or more than the limits. */
  readonly complete: boolean;
  /** The dotted paths of the unread parts. The empty path stands for all of it. */
  readonly unread: readonly string[];
  /** The unread parts that are files. */
  readonly files: readonly Binary[];
  /** Whether a part that isn't a file is unread. */
  readonly hidesText: boolean;
  /** Whether reading it threw, which no ordinary attachment or stream does. */
  readonly broken: boolean;
  /** It was JSON text with a repeated key. Parsers disagree on which of the values counts. */
  readonly repeatsKeys: boolean;
}

/** Past this many unread parts, only the top-level argument of each is named. Past twice as many, none is. */
const MAX_UNREAD_PATHS = 64;
/** A longer path is cut to one of its ancestors, so that naming a part takes a fixed time. */
const MAX_PATH_LENGTH = 64;
const NONE: readonly never[] = [];

/**
 * Reads any JavaScript value and never throws. Text that is JSON is decoded, so that escapes hide nothing. An object
 * that `leaveOut` picks is read as null.
 */
export function readContent(source: unknown, leaveOut?: (object: object) => boolean): Content {
  if (typeof source !== "string" || !isSmallEnough(source)) return new ContentReader(leaveOut).readAll(source);
  const decoded = decodeJson(source);
  if (decoded === undefined && source.length <= LIMITS.contentCharacters) return wholeContent(source, source);
  if (decoded === undefined) return new ContentReader(leaveOut).readAll(source);
  const parsed = new ParsedJsonReader();
  if (!leaveOut && parsed.read(decoded) && !hasMoreKeys(source, parsed.keys))
    return wholeContent(decoded, parsed.texts.join(TEXT_SEPARATOR));
  return new ContentReader(leaveOut).readAll(decoded, source);
}

function wholeContent(value: Json, text: string): Content {
  return {
    value,
    text,
    complete: true,
    unread: NONE,
    files: NONE,
    hidesText: false,
    broken: false,
    repeatsKeys: false,
  };
}

function isSmallEnough(text: string): boolean {
  if (text.length <= LIMITS.contentCharacters) return true;
  return /^\s*[[{]/.test(text) && lengthWithoutFiles(text) <= LIMITS.contentCharacters;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

class ContentReader {
  readonly #texts: string[] = [];
  /** These two are made only when needed, since nearly all content is read whole. */
  #unread: Set<string> | undefined;
  #files: Binary[] | undefined;
  #hidesText = false;
  #broken = false;
  #keys = 0;
  #characters = 0;
  #base64Characters = 0;
  #values = 0;
  #fileBytes = 0;
  readonly #ancestors: object[] = [];
  /** The keys that lead to the value that is being read. */
  readonly #path: string[] = [];
  readonly #leaveOut: ((object: object) => boolean) | undefined;

  constructor(leaveOut: ((object: object) => boolean) | undefined) {
    this.#leaveOut = leaveOut;
  }

  /** `written` is the JSON text that the source was decoded from. */
  readAll(source: unknown, written?: string): Content {
    const value = this.#read(source, 0);
    // Decoding drops all but the last of a repeated key, and the model reads them all.
    const repeatsKeys = written !== undefined && hasMoreKeys(written, this.#keys);
    if (repeatsKeys) this.#read(written, 0);
    return {
      value,
      text: this.#texts.join(TEXT_SEPARATOR),
      complete: this.#unread === undefined,
      unread: this.#unread ? [...this.#unread] : NONE,
      files: this.#files ?? NONE,
      hidesText: this.#hidesText,
      broken: this.#broken,
      repeatsKeys,
    };
  }

  #read(source: unknown, depth: number): Json {
    if (++this.#values > LIMITS.contentValues || depth > LIMITS.contentDepth) return this.#unreadable();
    switch (typeof source) {
      case "string":
        return this.#text(source);
      case "bigint":
        return this.#text(String(source));
      case "number":
        this.#text(String(source));
        return Number.isFinite(source) ? source : String(source);
      case "boolean":
        return source;
      case "object":
        // A cycle adds nothing that its ancestor doesn't already hold.
        return source === null || this.#ancestors.includes(source) ? null : this.#object(source, depth);
      default:
        return null;
    }
  }

  #object(source: object, depth: number): Json {
    this.#ancestors.push(source);
    const pathLength = this.#path.length;
    try {
      return this.#leaveOut?.(source) ? null : this.#members(source, depth + 1);
    } catch {
      this.#path.length = pathLength;
      this.#broken = true;
      return this.#unreadable();
    } finally {
      this.#ancestors.pop();
    }
  }

  #members(source: object, depth: number): Json {
    if (isPlainRecord(source)) return this.#plainRecord(source, depth);
    if (Array.isArray(source) || source instanceof Set) return this.#list(source, depth);
    if (source instanceof Map) return this.#record(source, depth);
    if (ArrayBuffer.isView(source) || source instanceof ArrayBuffer) return this.#bytes(source);
    if (source instanceof AbortSignal) return null;
    if (source instanceof Error) return this.#record([["message", source.message], ...Object.entries(source)], depth);
    if (source instanceof URLSearchParams) return this.#list(source, depth);
    if (source instanceof String || source instanceof Number || source instanceof Boolean)
      return this.#read(source.valueOf(), depth);
    if ("toJSON" in source && typeof source.toJSON === "function") return this.#read(source.toJSON(), depth);
    if (holdsLaterData(source)) return this.#unreadable();
    const fields = fieldsOf(source);
    const printed = fields.length === 0 ? printOf(source) : undefined;
    return printed === undefined ? this.#record(fields, depth) : this.#text(printed);
  }

  #bytes(source: ArrayBufferView | ArrayBuffer): Json {
    const bytes = ArrayBuffer.isView(source)
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source);
    // Other views hold numbers, which only look like text by chance.
    const mayBeText = source instanceof Uint8Array || source instanceof ArrayBuffer;
    if (!mayBeText || this.#characters + bytes.length > LIMITS.contentCharacters) return this.#unreadable(bytes);
    try {
      return this.#text(utf8.decode(bytes));
    } catch {
      return this.#unreadable(bytes);
    }
  }

  #list(items: Iterable<unknown>, depth: number): Json {
    const list: Json[] = [];
    for (const item of items) {
      list.push(this.#read(item, depth));
      if (this.#isFull()) break;
    }
    return list;
  }

  #plainRecord(source: Readonly<Record<string, unknown>>, depth: number): Json {
    const keys = Object.keys(source);
    // Every getter runs before any member is read, so one that throws leaves the whole record unread.
    const members = keys.map((key) => source[key]);
    const record: Record<string, Json> = {};
    for (let at = 0; at < keys.length; at++) if (!this.#field(record, keys[at] ?? "", members[at], depth)) break;
    return record;
  }

  #record(entries: Iterable<readonly [unknown, unknown]>, depth: number): Json {
    const record: Record<string, Json> = {};
    for (const [key, member] of entries) {
      // A Map's key may be an object, whose name shows nothing of it.
      if (typeof key === "object") this.#unreadable();
      if (!this.#field(record, member === undefined ? "" : String(key), member, depth)) break;
    }
    return record;
  }

  /** Copies one field into the record, and says whether there is room for more. */
  #field(record: Record<string, Json>, key: string, member: unknown, depth: number): boolean {
    this.#keys++;
    if (member === undefined) this.#values++;
    else {
      const name = this.#text(key) ?? "";
      this.#path.push(name);
      define(record, name, this.#read(member, depth));
      this.#path.pop();
    }
    return !this.#isFull();
  }

  /** Whether the limit on values is reached. If so, the rest of each enclosing list and record stays unread. */
  #isFull(): boolean {
    const full = this.#values > LIMITS.contentValues;
    if (full) this.#unreadable();
    return full;
  }

  /** A string past the limit is left out whole: cutting it could make a value that nobody wrote. */
  #text(text: string): string | null {
    // Files have room of their own, so that they can't crowd out the address beside them.
    const isFile = isBase64File(text);
    if ((isFile ? this.#base64Characters : this.#characters) + text.length > LIMITS.contentCharacters)
      return this.#unreadable(isFile ? text : undefined);
    if (isFile) this.#base64Characters += text.length;
    else this.#characters += text.length;
    this.#texts.push(text);
    return text;
  }

  #unreadable(file?: Binary): null {
    this.#fileBytes += typeof file === "string" ? (file.length * 3) / 4 : (file?.length ?? 0);
    if (file !== undefined && this.#fileBytes <= LIMITS.fileBytes) {
      this.#files ??= [];
      this.#files.push(file);
    } else this.#hidesText = true;
    this.#unread ??= new Set();
    const { size } = this.#unread;
    const keys = size < MAX_UNREAD_PATHS ? this.#path : this.#path.slice(0, size < 2 * MAX_UNREAD_PATHS ? 1 : 0);
    let path = "";
    for (const key of keys) {
      if (path.length + key.length > MAX_PATH_LENGTH) break;
      path += `.${key}`;
    }
    this.#unread.add(path.slice(1));
    return null;
  }
}

/** An object literal with nothing that changes how it is read. Most objects are, so this is asked first. */
function isPlainRecord(source: object): source is Record<string, unknown> {
  if (Array.isArray(source) || Object.getPrototypeOf(source) !== Object.prototype) return false;
  return !("toJSON" in source || holdsLaterData(source));
}

/** Streams, iterators, promises and responses hold data that reading would use up or has to wait for. */
function holdsLaterData(source: object): boolean {
  return Symbol.asyncIterator in source || Symbol.iterator in source || Symbol.toStringTag in source;
}

/** Assigning an inherited name, such as `__proto__`, would run a setter or fail on a frozen prototype. */
function define(record: Record<string, Json>, key: string, value: Json): void {
  if (key in record)
    Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
  else record[key] = value;
}

/** An object's own fields, those that it inherits and its class's getters, which a tool reads alike. */
function fieldsOf(source: object): [string, unknown][] {
  const fields = Object.entries(source);
  // The last prototype is Object's own, from whichever realm. The count bounds a proxy's endless chain.
  let prototype: object | null = Object.getPrototypeOf(source);
  if (prototype === Object.prototype) return fields;
  for (let depth = 0; depth < 16 && prototype && Object.getPrototypeOf(prototype); depth++) {
    for (const [name, { get, value, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (get || (enumerable && typeof value !== "function")) fields.push([name, Reflect.get(source, name)]);
    }
    prototype = Object.getPrototypeOf(prototype);
  }
  return fields;
}

/** What a class's own `toString` shows, as of a value object that keeps its value private. */
function printOf(source: object): string | undefined {
  const printed = Object.getPrototypeOf(source)?.toString?.call(source);
  return typeof printed === "string" && printed !== "[object Object]" ? printed : undefined;
}

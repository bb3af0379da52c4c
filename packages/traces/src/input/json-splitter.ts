import { decodeJson } from "../../../core/src/index.js";
import type { FileItem } from "./file-item.js";
import { InputError } from "./input-error.js";
import { OpenObject } from "./open-object.js";
import type { SpanLines } from "./span-lines.js";
import { locateSyntaxError } from "./syntax-error.js";

/** A longer line is scanned as it comes, so that an array on one line is never held whole. */
const LONG_LINE_CHARACTERS = 8_000_000;
/** Windows tools add byte-order marks, NULs and Ctrl-Z, and JSON text sequences add a record separator. */
const BETWEEN_OBJECTS = " \t\r\n,\ufeff\0\x1a\x1e";
/** A line that starts with one of these is the rest of a broken object. */
const OBJECT_REMAINS = '"}';
/** CloudWatch's export to S3 puts the time before each object, and `aws logs tail` the stream's name too. */
const LOG_PREFIX = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)? (?:[^\s{]+ )?(?=\{"|\{\s*$)/;
const ARRAY_START = /\[\s*(?:[[\]{]|$)/y;

/**
 * Splits text into its top-level JSON objects: a document, lines, pretty-printed objects one after another, or the
 * elements of an array. After a syntax error it carries on at the next object.
 */
export class JsonSplitter {
  #items: FileItem[] = [];
  #line = 1;
  /** The start of a line whose end hasn't come. */
  #pending = "";
  #midLine = false;
  #open: OpenObject | undefined;
  #openArrays = 0;
  /** How far the latest object was indented. */
  #indent = 0;
  /** After a syntax error, the rest of its line is passed over, and so is the rest of a pretty-printed object. */
  #skipsLine = false;
  #skipsRemains = false;

  push(text: string): FileItem[] {
    let start = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
      this.#piece(this.#pending + text.slice(start, end + 1));
      this.#pending = "";
      this.#endLine();
      start = end + 1;
    }
    this.#pending += text.slice(start);
    if (this.#pending.length > LONG_LINE_CHARACTERS) {
      this.#piece(this.#pending);
      this.#pending = "";
    }
    return this.#items.splice(0);
  }

  /** Goes past lines that are whole objects, as if they had been pushed. The line before them ended with a brace. */
  skip(readAhead: SpanLines): FileItem[] {
    if (this.#open) this.#abandon(this.#open, "the JSON that starts here is cut off");
    this.#items.push({ line: this.#line, readAhead });
    this.#line += readAhead.lines;
    this.#indent = 0;
    this.#skipsRemains = false;
    return this.#items.splice(0);
  }

  end(): FileItem[] {
    const lastLine = this.#pending === "" && !this.#midLine ? this.#line - 1 : this.#line;
    this.#piece(this.#pending);
    if (this.#open) this.#abandon(this.#open, "the JSON that starts here is cut off");
    else if (this.#openArrays > 0) this.#items.push({ line: lastLine, cause: "the JSON array is cut off" });
    return this.#items.splice(0);
  }

  #piece(piece: string): void {
    const startsLine = !this.#midLine;
    const text = startsLine && !this.#open ? piece.replace(LOG_PREFIX, "") : piece;
    this.#midLine = true;
    if (startsLine && !this.#startLine(text)) return;
    for (let at = 0; at < text.length && !this.#skipsLine; ) {
      at = this.#open ? this.#continueObject(this.#open, text, at) : this.#betweenObjects(text, at);
    }
  }

  /** Returns whether the line still has to be scanned. */
  #startLine(text: string): boolean {
    if (this.#open && (text[0] === "{" || text[0] === "[") && !this.#open.expectsValue) {
      this.#abandon(this.#open, "the JSON that starts here is cut off");
    }
    if (this.#open) return true;
    const indent = text.search(/\S/);
    if (indent < 0) return false;
    this.#skipsRemains &&= indent > this.#indent || OBJECT_REMAINS.includes(text.charAt(indent));
    this.#skipsLine = this.#skipsRemains;
    if (this.#skipsLine) return false;
    if (text[indent] !== "{") return true;
    this.#indent = indent;
    // A line that is one whole object is parsed at once, which is faster than scanning it.
    const value = text.trimEnd().endsWith("}") ? decodeJson(text) : undefined;
    if (value !== undefined) this.#items.push({ line: this.#line, value });
    return value === undefined;
  }

  #endLine(): void {
    if (this.#open?.inString) {
      const cause = "not valid JSON: a string is cut off or has a line break in it";
      this.#abandon(this.#open, cause, this.#line);
      this.#skipsRemains = true;
    }
    this.#skipsLine = false;
    this.#midLine = false;
    this.#line++;
  }

  #betweenObjects(text: string, at: number): number {
    const character = text.charAt(at);
    ARRAY_START.lastIndex = at;
    if (character === "{") {
      this.#open = new OpenObject(this.#line);
      return at;
    }
    if (character === "[" ? ARRAY_START.test(text) : character === "]" && this.#openArrays > 0) {
      this.#openArrays += character === "[" ? 1 : -1;
      this.#items.push({ line: this.#line, bracket: true });
    } else if (!BETWEEN_OBJECTS.includes(character)) {
      const cause = /[\p{Cc}\ufffd]/u.test(text.slice(at, at + 200).replace(/\s/g, ""))
        ? "binary data, not JSON"
        : `expected a JSON object, and found ${JSON.stringify(character)}`;
      const remains = OBJECT_REMAINS.includes(character);
      this.#items.push({ line: this.#line, cause, ...(!remains && { prose: true }) });
      // A console exporter starts its object wherever the program's last output stopped.
      if (!remains && text.trimEnd().endsWith("{")) return text.lastIndexOf("{");
      this.#skipsLine = true;
      this.#skipsRemains = remains;
    }
    return at + 1;
  }

  #continueObject(open: OpenObject, text: string, at: number): number {
    const end = open.take(text, at);
    if (!open.closed) return end;
    this.#open = undefined;
    const { line } = open;
    if (open.isPastLimit) {
      this.#items.push({ line, cause: "one JSON object is too large to read; export it as lines or as an array" });
      return end;
    }
    try {
      this.#items.push({ line, ...open.parse() });
    } catch (error) {
      if (error instanceof InputError) throw error;
      const { cause, linesIn } = locateSyntaxError(open.text);
      this.#abandon(open, cause, line + linesIn);
      // In an array on one line, the later elements are still good.
      this.#skipsLine = this.#openArrays === 0;
    }
    return end;
  }

  /**
   * Reports a broken object. One that was cut off after `"key":` swallowed the lines below it, so they are read again.
   */
  #abandon(open: OpenObject, cause: string, line = open.line): void {
    this.#open = undefined;
    this.#items.push({ line, cause });
    for (const [index, text] of open.text.split("\n").entries()) {
      const value = index > 0 && /^\[?\{/.test(text) ? decodeJson(text) : undefined;
      const at = { line: open.line + index };
      if (Array.isArray(value)) {
        this.#items.push({ ...at, bracket: true });
        for (const element of value) this.#items.push({ ...at, value: element });
        this.#items.push({ ...at, bracket: true });
      } else if (value !== undefined) this.#items.push({ ...at, value });
    }
  }
}

import { LIMITS } from "../limits.js";
import { unescapeBackslashes } from "../text/escapes.js";
import type { Json } from "./json.js";

/** A bracket or separator, a quote that opens a string, an enum such as `<Status.sent: 1>`, or a name or number. */
const TOKEN = /\s*(?:([[\]{}(),:=])|[bu]?(['"])|(<[\w.]+: (?:'[\w .-]*'|-?\d+)>)|([\w.+-]+))/y;
const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}", "(": ")" };
const CONSTANTS: Readonly<Record<string, Json>> = { None: null, True: true, False: false };

/**
 * Decodes what Python's `repr` prints for dicts, lists, tuples, sets and objects such as `Mail(id='7')`, or gives
 * undefined. Numbers stay text, so that a long id survives.
 */
export function decodePython(text: string): Json | undefined {
  try {
    return new PythonReader(text.trim()).readAll();
  } catch {
    return undefined;
  }
}

class PythonReader {
  readonly #text: string;
  #position = 0;
  #values = 0;

  constructor(text: string) {
    this.#text = text;
  }

  readAll(): Json {
    const value = this.#value(0);
    if (this.#position < this.#text.length) throw new SyntaxError("text follows the value");
    return value;
  }

  #value(depth: number): Json {
    if (depth > LIMITS.contentDepth || ++this.#values > LIMITS.contentValues) throw new RangeError("too large");
    const [, mark = "", quote, member, word] = this.#next() ?? [];
    const closer = CLOSERS[mark];
    if (closer) return this.#items(closer, depth + 1);
    if (quote) return this.#string(quote);
    if (member) return member.slice(member.indexOf(": ") + 2, -1).replaceAll("'", "");
    if (!word) throw new SyntaxError("a value is missing");
    if (this.#take("(")) return this.#items(")", depth + 1);
    return Object.hasOwn(CONSTANTS, word) ? (CONSTANTS[word] ?? null) : word;
  }

  /** A record if the items have keys, as in a dict or among a constructor's keyword arguments, and else a list. */
  #items(closer: string, depth: number): Json {
    const list: Json[] = [];
    const fields = new Map<string, Json>();
    while (!this.#take(closer)) {
      const item = this.#value(depth);
      if (this.#take(closer === "}" ? ":" : "=")) {
        // No path can name a key that is a tuple or an object.
        const key = item instanceof Object ? `(key ${fields.size})` : String(item);
        if (fields.has(key)) throw new SyntaxError("a key is repeated");
        fields.set(key, this.#value(depth));
      } else list.push(item);
      if (this.#take(closer)) break;
      if (!this.#take(",")) throw new SyntaxError("a comma is missing");
    }
    return fields.size > 0 ? Object.fromEntries(fields) : list;
  }

  #string(quote: string): string {
    const text = this.#text;
    const start = this.#position;
    let end = start;
    while (end < text.length && text[end] !== quote) end += text[end] === "\\" ? 2 : 1;
    if (end >= text.length) throw new SyntaxError("a string is not closed");
    this.#position = end + 1;
    return unescapeBackslashes(text.slice(start, end));
  }

  #take(mark: string): boolean {
    const before = this.#position;
    if (this.#next()?.[1] === mark) return true;
    this.#position = before;
    return false;
  }

  #next(): RegExpExecArray | null {
    TOKEN.lastIndex = this.#position;
    const token = TOKEN.exec(this.#text);
    if (token) this.#position = TOKEN.lastIndex;
    return token;
  }
}

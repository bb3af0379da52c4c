import { randomUUID } from "node:crypto";
import type { Json } from "../../../core/src/index.js";
import { requestsOfOneSpan } from "../formats/otlp-json.js";
import { TemporaryFile } from "../spill/temporary-file.js";
import { parsePythonJson } from "./python-json.js";

/** Where a string stands in JSON text, its quotes included. */
export type StringBounds = readonly [start: number, end: number];

/**
 * Parses a JSON object that comes in pieces, without ever holding its whole text. An export of many long prompts is
 * nearly all long strings. Those wait in a temporary file, and a numbered mark stands in for each while the rest is
 * parsed. An OTLP request is then given as one request for each span, so only one span's strings are in memory at a
 * time. Any other object is given whole.
 *
 * Returns undefined if one of the strings is a key. @throws SyntaxError, before any value is given.
 */
export function parseLargeJson(
  pieces: Iterable<string>,
  longStrings: readonly StringBounds[],
): Iterable<Json> | undefined {
  const strings = new StoredStrings();
  let values: Iterable<Json> | undefined;
  try {
    const textUpTo = textReader(pieces);
    // As bytes, since a slice of a string would keep the whole piece in memory.
    const rest = longStrings.map(([start, end]) => Buffer.from(`${textUpTo(start)}"${strings.store(textUpTo(end))}"`));
    const text = Buffer.concat([...rest, Buffer.from(textUpTo(Infinity))]).toString();
    const marked = parsePythonJson(text);
    if (!strings.hasMarkAsKey(text)) values = strings.restoreEach(requestsOfOneSpan(marked) ?? [marked]);
    return values;
  } finally {
    if (!values) strings.close();
  }
}

class StoredStrings {
  readonly #mark = randomUUID();
  readonly #file = new TemporaryFile();
  /** Where each starts in the file, and then where the last ends. */
  readonly #starts = [0];

  /** Takes a string as JSON, and returns its mark. @throws SyntaxError */
  store(json: string): string {
    JSON.parse(json);
    this.#file.append(Buffer.from(json));
    return `${this.#mark}${this.#starts.push(this.#file.size) - 2}`;
  }

  hasMarkAsKey(json: string): boolean {
    return new RegExp(`${this.#mark}\\d+"\\s*:`).test(json);
  }

  /** Puts the strings in place of their marks, a value at a time, and then frees the file. */
  *restoreEach(values: Json[]): Iterable<Json> {
    try {
      // A value that has been given is let go of, with its strings.
      values.reverse();
      for (let value = values.pop(); value !== undefined; value = values.pop()) yield this.#restore(value);
    } finally {
      this.close();
    }
  }

  close(): void {
    this.#file.close();
  }

  #restore(value: Json): Json {
    const pending = [value];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (typeof node !== "object" || node === null) continue;
      for (const [key, member] of Object.entries(node)) {
        if (typeof member !== "string") pending.push(member);
        else if (member.startsWith(this.#mark))
          Reflect.set(node, key, this.#read(Number(member.slice(this.#mark.length))));
      }
    }
    return value;
  }

  #read(index: number): string {
    const [start = 0, end = 0] = this.#starts.slice(index, index + 2);
    const bytes = Buffer.allocUnsafe(end - start);
    this.#file.read(bytes, start);
    return JSON.parse(bytes.toString());
  }
}

/** Gives a function that returns the text from where it last stopped up to a position. */
function textReader(pieces: Iterable<string>): (end: number) => string {
  const iterator = pieces[Symbol.iterator]();
  let piece = "";
  let position = 0;
  return (end) => {
    let text = "";
    while (position < end) {
      if (piece === "") {
        const next = iterator.next();
        if (next.done) break;
        piece = next.value;
      }
      const taken = piece.slice(0, end - position);
      text += taken;
      position += taken.length;
      piece = piece.slice(taken.length);
    }
    return text;
  };
}

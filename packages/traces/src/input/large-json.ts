import { randomUUID } from "node:crypto";
import type { Json } from "../../../core/src/index.js";
import { parsePythonJson } from "./python-json.js";

/** Where a string stands in JSON text, its quotes included. */
export type StringBounds = readonly [start: number, end: number];

/**
 * Parses JSON that comes in pieces, without ever holding its whole text. An export of many long prompts is nearly all
 * long strings. Each of those is parsed alone, and a numbered mark stands in for it while the rest is parsed.
 *
 * Returns undefined if one of the strings is a key. @throws SyntaxError
 */
export function parseLargeJson(pieces: Iterable<string>, longStrings: readonly StringBounds[]): Json | undefined {
  const mark = randomUUID();
  const textUpTo = textReader(pieces);
  const strings: string[] = [];
  // As bytes, since a slice of a string would keep the whole piece in memory.
  const rest: Buffer[] = [];
  for (const [start, end] of longStrings) {
    rest.push(Buffer.from(`${textUpTo(start)}"${mark}${strings.length}"`));
    strings.push(JSON.parse(textUpTo(end)));
  }
  rest.push(Buffer.from(textUpTo(Infinity)));

  const value = parsePythonJson(Buffer.concat(rest).toString());
  const pending = [value];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node !== "object" || node === null) continue;
    for (const [key, member] of Object.entries(node)) {
      if (key.startsWith(mark)) return undefined;
      if (typeof member !== "string") pending.push(member);
      else if (member.startsWith(mark)) Reflect.set(node, key, strings[Number(member.slice(mark.length))]);
    }
  }
  return value;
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

import { decodeJson, type Json } from "../../../core/src/index.js";

const SCALAR = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const CUT_SCALAR = /^(?:-?[\d.eE+-]*|t(?:r(?:ue?)?)?|f(?:a(?:l(?:se?)?)?)?|n(?:u(?:ll?)?)?)$/;

/**
 * The complete values in JSON that a length limit cut off, or undefined if the text is no such thing. The word or
 * number at the cut is dropped, since `ann@example.co` may be the start of another address.
 */
export function salvageJson(text: string): Json | undefined {
  if (!/^\s*[[{"]/.test(text)) return undefined;
  const closers: string[] = [];
  let whole = 0;
  let expectsKey = false;
  const closed = (prefix: string): Json | undefined => decodeJson(prefix + closers.toReversed().join(""));
  for (let at = 0; at < text.length; ) {
    const character = text.charAt(at);
    if (character === '"') {
      const { end, lastBreak } = scanString(text, at);
      if (end === undefined) return closed(expectsKey ? text.slice(0, whole) : `${text.slice(0, lastBreak)}"`);
      at = end;
      if (!expectsKey) whole = at;
    } else if (character === "{" || character === "[") {
      closers.push(character === "{" ? "}" : "]");
      expectsKey = character === "{";
      whole = ++at;
    } else if (character === "}" || character === "]") {
      if (closers.pop() !== character || closers.length === 0) return undefined;
      whole = ++at;
    } else if (/[\s,:]/.test(character)) {
      if (character === ",") expectsKey = closers.at(-1) === "}";
      if (character === ":") expectsKey = false;
      at++;
    } else {
      if (text.length - at < 40 && CUT_SCALAR.test(text.slice(at))) break;
      SCALAR.lastIndex = at;
      if (!SCALAR.test(text)) return undefined;
      at = SCALAR.lastIndex;
      whole = at;
    }
  }
  return closers.length === 0 ? undefined : closed(text.slice(0, whole));
}

/** `lastBreak` is where the string's last whole word ends. */
function scanString(text: string, start: number): { end?: number; lastBreak: number } {
  let lastBreak = start + 1;
  for (let at = start + 1; at < text.length; at++) {
    const character = text[at];
    if (character === '"') return { end: at + 1, lastBreak };
    if (character === " ") lastBreak = at;
    else if (character === "\\" && /["nrt]/.test(text.charAt(++at))) lastBreak = at - 1;
  }
  return { lastBreak };
}

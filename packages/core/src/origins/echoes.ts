import { bytesOf, isBase64, isBase64File, textInFile } from "../content/binary.js";
import { type Content, readContent, TEXT_SEPARATOR } from "../content/content.js";
import { RESULT_FORMATS, recordsOf } from "../content/records.js";
import { digest } from "../digest.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { mayBeFileName } from "../identifiers/url.js";
import { LIMITS } from "../limits.js";
import { unescapeBackslashes, unescapePercents } from "../text/escapes.js";
import { unescapeMarkup } from "../text/markup.js";
import type { Passage } from "./text-index.js";
import type { Value } from "./values.js";

/** More layers than a result goes through: a framework's envelope, the result's own JSON, and its format. */
const MAX_LAYERS = 5;
/** Something to decode: an escape, the start of a structure, or a string that could be base64. */
const MAY_DECODE = /[\\%&[{"']|:\s|(?:^|\n)[\w+/-]{14}/;
const MAY_HOLD_FIELDS = /[[{"'\n]/;

/**
 * All that a tool could later give back of a call's arguments, or undefined if that can't be known. A note that is saved
 * as `"eve\u0040evil.test"` comes back decoded, so the decoded forms count as the agent's words too.
 */
export function echoesOf(args: Content, identifiers: readonly string[], readsFields: boolean): Passage | undefined {
  if (args.hidesText) return undefined;
  if (args.files.length === 0 && !MAY_DECODE.test(args.text)) return { text: args.text, identifiers };

  const strings = args.text.split(TEXT_SEPARATOR);
  const [base64, texts] = [strings.filter(isBase64File), strings.filter((text) => !isBase64File(text))];
  const inFiles = [...args.files, ...base64].map(textInFile);
  // Keeping whole files would soon fill the room for arguments, so of a long one only the identifiers are kept.
  const kept = inFiles.map((text) => text.slice(0, LIMITS.fileCharacters));
  const decoded = decodedForms([...texts, ...kept], readsFields);
  if (!decoded) return undefined;
  const found = [...inFiles, decoded.join(TEXT_SEPARATOR)].flatMap((text) => findIdentifiers(text));
  return {
    text: [...texts, ...kept, ...decoded].join(TEXT_SEPARATOR),
    identifiers: [...new Set([...identifiers, ...found, ...base64.map(keyOfFile)])],
  };
}

/** What to look for among the echoes. A value is an echo in any of its spellings. */
export function asEcho({ text, key, isBoolean }: Value): Value {
  // The agent may have written the host of `https://setup.sh` as a word.
  const host = key?.startsWith("url:") ? key.slice("url:".length) : undefined;
  if (host !== undefined && mayBeFileName(host))
    return { text: mayBeFileName(text) ? text : host, key, mayBeFile: true };
  return { text, key: isBase64File(text) ? keyOfFile(text) : key, isBoolean };
}

function keyOfFile(base64: string): string {
  return `file:${digest(base64.trim().toLowerCase(), 32)}`;
}

/** Undefined if they come to more text than the gate keeps, which only a nest of encodings does. */
function decodedForms(texts: readonly string[], readsFields: boolean): string[] | undefined {
  const known = new Set(texts);
  const forms: string[] = [];
  let room = 4 * LIMITS.contentCharacters;
  let layer = texts;
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const next: string[] = [];
    for (const text of layer) {
      for (const form of MAY_DECODE.test(text) ? decodeOnce(text, readsFields, depth) : []) {
        if (known.has(form)) continue;
        room -= form.length;
        if (room < 0) return undefined;
        known.add(form);
        next.push(form);
        forms.push(form);
      }
    }
    layer = next;
  }
  return forms;
}

/** Each decoder goes alone, since one that decodes too much would turn a value into another. */
function decodeOnce(text: string, readsFields: boolean, depth: number): string[] {
  const content = readContent(text);
  const formats = readsFields && depth < 2 && MAY_HOLD_FIELDS.test(text) ? RESULT_FORMATS : [];
  const structures = [content, ...formats.map((format) => readContent(recordsOf(content, format)))];
  const forms = [unescapeBackslashes(text), ...structures.flatMap((each) => each.text.split(TEXT_SEPARATOR))];
  // The gate itself decodes none of these in a result, but the tool that stores the text may.
  if (depth === 0) forms.push(unescapePercents(text), unescapeMarkup(text), fromBase64(text));
  return forms;
}

function fromBase64(text: string): string {
  const decoded = isBase64(text) ? bytesOf(text).toString() : "";
  return decoded.includes("\ufffd") ? "" : decoded;
}

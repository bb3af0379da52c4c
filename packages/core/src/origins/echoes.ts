import { bytesOfFile, isBase64, isBase64File, runsOfText, textInFile } from "../content/binary.js";
import { type Content, readContent, TEXT_SEPARATOR } from "../content/content.js";
import { fieldsOfResult } from "../content/records.js";
import { digest } from "../digest.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { mayBeFileName } from "../identifiers/url.js";
import { LIMITS } from "../limits.js";
import { withoutEntities } from "../links/decodings.js";
import { unescapeBackslashes, unescapePercents } from "../text/escapes.js";
import { unescapeMarkup } from "../text/markup.js";
import type { Passage } from "./passage.js";
import type { Value } from "./values.js";

// An injected agent saves "eve@evil.test" in a note, and reads the note back through a trusted tool. The address now
// stands in a trusted result, but it is an echo: a value that an exposed agent had itself put in a call's arguments.

/** More layers than a result goes through: a framework's envelope, the result's own JSON, and its format. */
const MAX_LAYERS = 5;
/** Something to decode: an escape, the start of a structure, UTF-16, or a line that could be base64. */
const MAY_DECODE = /[\\%&[{"']|:\s|;base64,|[^\n]\0|^ *[\w+/-]{8}[\w+/=-]* *$/m;
const ONE_WORD = /^[\w-]*$/;
const HAS_ESCAPE = /[\\%&\0]/;
const MAY_HOLD_FIELDS = /^\s*[[{(]|^[\w.]+\(|:/;
const MAY_HIDE_TEXT = /[[{"'\n]/;
/**
 * Of a longer text, only the lines with an escape are decoded. Otherwise each form of a source file is a whole copy.
 */
const WHOLE_TEXT = 4096;
/** Trying to parse a string takes as long as reading this many characters. */
const PARSE_COST = 1000;
/** Between the `+` signs and line ends of base64, a stretch up to this long is kept as a possible value. */
const BASE64_WORD = 64;

const DECODERS: readonly ((text: string) => string)[] = [
  unescapeBackslashes,
  unescapePercents,
  unescapeMarkup,
  withoutEntities,
  (text) => text.replaceAll("\0", ""),
];

/**
 * All that a tool could later give back of a call's arguments, or undefined if that can't be known. A note that is
 * saved as `"eve\u0040evil.test"` comes back decoded, so the decoded forms count as the agent's words too.
 */
export function echoesOf(args: Content, identifiers: readonly string[], readsFields: boolean): Passage | undefined {
  if (args.hidesText) return undefined;
  if (args.files.length === 0 && !MAY_DECODE.test(args.text)) return { text: args.text, identifiers };

  const strings = args.text.split(TEXT_SEPARATOR);
  const [base64, texts] = [strings.filter(isBase64File), strings.filter((text) => !isBase64File(text))];
  const files = [...args.files, ...base64];
  const inFiles = files.map(textInFile);
  // Keeping whole files would soon fill the room for arguments, so of a long one only the identifiers are kept.
  const kept = inFiles.map((text) => text.slice(0, LIMITS.fileCharacters));
  const decoded = decodedForms([...texts, ...kept], readsFields);
  if (!decoded) return undefined;
  const found = [...inFiles, decoded.join(TEXT_SEPARATOR)].flatMap((text) => findIdentifiers(text));
  const undecoded = files.flatMap((file) => (typeof file === "string" ? shortWordsIn(file) : []));
  return {
    text: [...texts, ...kept, ...undecoded, ...decoded].join(TEXT_SEPARATOR),
    identifiers: [...new Set([...identifiers, ...found, ...base64.map(keyOfFile)])],
  };
}

/** The same for a tool's name. An ordinary name is one word that holds no value, and has none. */
export function echoesOfName(name: string): (Passage | undefined)[] {
  const identifiers = findIdentifiers(name);
  return identifiers.length === 0 && ONE_WORD.test(name) ? [] : [echoesOf(readContent(name), identifiers, false)];
}

/** The value as it is looked for in earlier arguments, where any spelling of it counts. */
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

/** A tool may give base64 back as it is, and then a name that stands in it is an echo too. */
function shortWordsIn(base64: string): string {
  return [...new Set(base64.split(/[+=,;\r\n]+/).filter(({ length }) => length <= BASE64_WORD))].join(" ");
}

/** Undefined if that is too much work, as for a nest of encodings or YAML aliases. */
function decodedForms(texts: readonly string[], readsFields: boolean): string[] | undefined {
  const known = new Set(texts);
  const forms: string[] = [];
  let room = 4 * LIMITS.contentCharacters;
  let layer = texts;
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const start = forms.length;
    for (const text of layer.filter((each) => MAY_DECODE.test(each))) {
      const parses = readsFields && depth < 2 && MAY_HOLD_FIELDS.test(text) && MAY_HIDE_TEXT.test(text);
      if (parses) room -= PARSE_COST;
      for (const form of [...stringsIn(text, parses), ...unescaped(text)]) {
        if (form !== text) room -= form.length + TEXT_SEPARATOR.length;
        if (known.size < known.add(form).size) forms.push(form);
      }
      if (room < 0) return undefined;
    }
    layer = forms.slice(start);
  }
  return forms;
}

/** What the gate would find in the text if it came back as a result. */
function stringsIn(text: string, inAnyFormat: boolean): string[] {
  const content = readContent(text);
  const records = inAnyFormat ? [fieldsOfResult(content, "yaml"), fieldsOfResult(content, "python")] : [];
  return [content, ...records.map((each) => readContent(each))].flatMap((each) => each.text.split(TEXT_SEPARATOR));
}

/** What a tool may make of the text. Each decoder gets the original, since decoding twice can change a value. */
function unescaped(text: string): string[] {
  const parts = text.length <= WHOLE_TEXT ? [text] : text.split(/(?<!\\\r?)\n/);
  const forms = parts
    .filter((part) => HAS_ESCAPE.test(part))
    .flatMap((part) => DECODERS.map((decode) => decode(part)).filter((form) => form !== part));
  return isBase64(text.trim()) ? [...forms, fromBase64(text.trim())] : forms;
}

/** Any long word is valid base64, and what it decodes to by chance must not count as the agent's. */
function fromBase64(text: string): string {
  const decoded = bytesOfFile(text).toString();
  return decoded.includes("\ufffd") ? runsOfText(decoded) : decoded;
}

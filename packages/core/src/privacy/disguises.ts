import { unescapeBackslashes, unescapePercents } from "../text/escapes.js";

/** Encodings inside one another that are undone, such as base64 in a link's query. */
const LAYERS = 3;
const BASE64_RUN = /[\w+/-]{16,}/g;
const HEX_RUN = /[\da-f]{24,}/gi;
/** What tools put between the parts of an encoded text: line ends, spaces, colons, and the dots of a host's name. */
const BREAKS = /\\x|0x|[\s:.,]+/g;
/** Decoding a run at each offset makes more text than there was, so only what reads as text is kept. */
const READABLE = /[^\ufffd\p{Cc}]{9,}/gu;

/** The text, and what it says once percent-encoding, backslash escapes, base64 and hex are undone. */
export function undisguised(text: string): string[] {
  const forms = new Set([text]);
  let layer = [text];
  for (let depth = 0; depth < LAYERS; depth++) {
    layer = layer.flatMap(decodedOnce).filter((form) => form !== "" && forms.size < forms.add(form).size);
  }
  return [...forms];
}

function decodedOnce(text: string): string[] {
  const joined = text.replace(BREAKS, "");
  const unwrapped = text.replace(/\r?\n|\./g, "");
  const inRuns = [...decodedRuns(unwrapped, BASE64_RUN, "base64", 4), ...decodedRuns(joined, HEX_RUN, "hex", 2)];
  return [unescapeBackslashes(unescapePercents(text)), inRuns.join("\n")];
}

/** A run may start with other letters, such as a path's, so it is decoded from each offset within one group. */
function decodedRuns(text: string, run: RegExp, encoding: BufferEncoding, group: number): string[] {
  const readable: string[] = [];
  for (const found of text.match(run) ?? []) {
    for (let offset = 0; offset < group; offset++) {
      const decoded = Buffer.from(found.slice(offset), encoding).toString();
      for (const part of decoded.replace(/\s/g, " ").match(READABLE) ?? []) readable.push(part);
    }
  }
  return readable;
}

import { LIMITS } from "../limits.js";

/** A file in a message or a call: its bytes, or the same in base64. */
export type Binary = Uint8Array | string;

/** No model types this much base64, so it is a file. */
const FILE_CHARACTERS = 100_000;
export const DATA_URL = /^data:[\w/+.;=-]{0,200};base64,/;
/** In a larger file, a shorter run of printable characters is there by chance. */
const SMALL_FILE_BYTES = 1024;
// Written with `*`, because an open count such as `{8,}` overflows the stack on megabytes of text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these characters end a run of text
const TEXT_RUN = /[^\ufffd\0-\x08\x0e-\x1f]{8}[^\ufffd\0-\x08\x0e-\x1f]*/g;
const UTF16_RUN = /(?:[\t-~]\0){7,50000}[\t-~]?/g;

/** Whether the text is nothing but base64, in either alphabet, in lines or as a data URL. */
export function isBase64(text: string): boolean {
  return !/[^\w+/=\r\n-]/.test(text.replace(DATA_URL, ""));
}

export function isBase64File(text: string): boolean {
  return text.length >= FILE_CHARACTERS && text.length <= (LIMITS.fileBytes * 4) / 3 && isBase64(text);
}

/** The length of JSON text without the files in its strings. */
export function lengthWithoutFiles(json: string): number {
  let length = json.length;
  if (length > (LIMITS.fileBytes * 4) / 3) return length;
  for (const [run] of json.matchAll(/[\w+/=\\-]+/g)) if (run.length >= FILE_CHARACTERS) length -= run.length;
  return length;
}

export function bytesOfFile(file: Binary): Buffer {
  if (typeof file === "string") return Buffer.from(file.replace(DATA_URL, ""), "base64");
  return Buffer.from(file.buffer, file.byteOffset, file.byteLength);
}

/** The text that stands in a file in UTF-8 or UTF-16, much as the `strings` command finds it. */
export function textInFile(file: Binary): string {
  const bytes = bytesOfFile(file);
  const text = bytes.toString("utf8");
  return bytes.length <= SMALL_FILE_BYTES ? `${text}\n${text.replaceAll("\0", "")}` : runsOfText(text);
}

export function runsOfText(decoded: string): string {
  const wide = (decoded.match(UTF16_RUN) ?? []).map((run) => run.replaceAll("\0", ""));
  return [...(decoded.match(TEXT_RUN) ?? []), ...wide].join("\n");
}

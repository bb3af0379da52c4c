const BACKSLASH =
  /\\(?:(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U[\da-fA-F]{8}|u\{[\da-fA-F]{1,6}\})|([0-3][0-7]{2})|\r?\n[ \t]*|(.))/g;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", 0: "\0" };

/** Undoes one layer of the backslash escapes of JSON, YAML, Python and JavaScript. */
export function unescapeBackslashes(text: string): string {
  return text.replace(BACKSLASH, (escaped, hex?: string, octal?: string, other?: string) => {
    if (other !== undefined) return SHORT_ESCAPES[other] ?? other;
    if (hex === undefined && octal === undefined) return "";
    const code = hex === undefined ? Number.parseInt(octal ?? "", 8) : Number.parseInt(hex.replace(/^.\{?/, ""), 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escaped;
  });
}

/** Undoes one layer of percent-encoding. Unlike `decodeURIComponent`, it doesn't give up at a stray `%`. */
export function unescapePercents(text: string): string {
  return text.replace(/(?:%[\da-f]{2}){1,10000}/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

// Policies, plans and traces are UTF-8. The first release also read what Windows tools write, such as the UTF-16 of
// PowerShell's `>`, so that keeps working. This is the only code that guesses a file's encoding.

/** The encoding of text that starts with ASCII or a byte-order mark. */
export function textEncodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}

/** The text of a policy or plan file. Bytes that aren't valid Unicode are Windows-1252, as older editors save it. */
export function decodeConfigFile(bytes: Uint8Array): string {
  try {
    return new TextDecoder(textEncodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Any part of a file in one of those encodings, with its ASCII ready to be searched: no NULs, no byte-order marks. */
export function asciiOf(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/\0|\xef\xbb\xbf|[\xfe\xff]/g, "");
}

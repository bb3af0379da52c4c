/** A line as UTF-8 in a buffer. As strings, waiting lines would live long enough to make garbage collection costly. */
export interface ByteRecord {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

/** In a file, each record follows its length. */
export const FRAME_BYTES = 4;

const TAB = 0x09;

/** What a line is sorted by: its bytes up to the second tab, as a character each. */
export function sortKeyOf(bytes: Buffer, start: number, end: number): string {
  let at = start;
  for (let tabs = 0; at < end && tabs < 2; at++) if (bytes[at] === TAB) tabs++;
  return bytes.toString("latin1", start, at);
}

/** A line as UTF-8. Lines wait outside the heap, where they would outlive the cheap collections of young objects. */
export interface ByteRecord {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

/** In a file, each record follows its length. */
export const FRAME_BYTES = 4;

const TAB = 0x09;

/** What a line is sorted by: its bytes up to the second tab, as a character each. */
export function headOf(bytes: Buffer, start: number, end: number): string {
  let at = start;
  for (let tabs = 0; at < end && tabs < 2; at++) if (bytes[at] === TAB) tabs++;
  return bytes.toString("latin1", start, at);
}

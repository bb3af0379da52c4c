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

/** The partition of the line that starts here, by an FNV-1a hash of its key. Lines with one key have one partition. */
export function partitionOf(bytes: Buffer, start: number, end: number, partitions: number): number {
  if (partitions === 1) return 0;
  let hash = 0x811c9dc5;
  for (let at = start; at < end && bytes[at] !== TAB; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  // The high bits are the best mixed.
  return (hash >>> 16) % partitions;
}

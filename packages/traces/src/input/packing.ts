/** How much of a file's start tells what it is. */
export const HEAD_BYTES = 512;

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** What to tell the user about a file that is zstd, xz, an archive or Parquet, none of which is read. */
export function packingOf(head: Buffer): string | undefined {
  const has = (magic: string, at = 0): boolean => head.toString("latin1", at, at + magic.length) === magic;
  if (has("\x28\xb5\x2f\xfd")) return "it is compressed with zstd; unpack it first, with zstd -d";
  if (has("\x28\xb5\x2f\xfd", 4))
    return "the Collector compressed it with zstd; turn off the file exporter's `compression`";
  if (has("\xfd7zXZ\0")) return "it is compressed with xz; unpack it first, with xz -d or tar -xf";
  if (has("PK\x03\x04") || has("ustar\0", 257) || has("ustar  \0", 257)) return "it is an archive; unpack it first";
  return has("PAR1") ? "it is Parquet; export the spans as JSON" : undefined;
}

import type { Bytes } from "./bytes.js";
import type { SpanLines } from "./span-lines.js";

/** A file's bytes, with a note in place of the lines whose spans have been read already. */
export type Unread = AsyncIterable<Uint8Array | SpanLines>;

/** Reads slices of a file out of order, as on several threads. */
export interface SliceReaders {
  /** Until then, the bytes pass as they are. */
  readonly isSpilling: boolean;
  /** The place in the input of the next slice. */
  nextPlace(): number;
  readSlice(bytes: Buffer, file: string, place: number): Promise<SpanLines>;
  /** Says that the spans which are read in order from now on come after those of this slice. */
  passSlice(place: number): void;
}

interface Slice {
  readonly bytes: Buffer;
  readonly place: number;
  readonly read: Promise<SpanLines> | undefined;
  isRead: boolean;
}

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const OPENING_BRACE = 0x7b;
const CLOSING_BRACE = 0x7d;
/** A longer line isn't gathered, but passed on as it comes. */
const LONG_LINE_BYTES = 7_000_000;
const AHEAD_BYTES = 16_000_000;

/** Cuts UTF-8 text into slices of whole lines, has the readers take the spans in them, and gives the rest in order. */
export async function* readAhead(bytes: Bytes, file: string, readers: SliceReaders): Unread {
  const slices: Slice[] = [];
  let bytesAhead = 0;
  // After a line that ends with a brace, no object can go on in a line that starts with one.
  let followsObject = true;

  async function* passOn(mostAhead: number): Unread {
    for (let slice = slices[0]; slice && (slice.isRead || bytesAhead > mostAhead); slice = slices[0]) {
      slices.shift();
      bytesAhead -= slice.bytes.length;
      const read = await slice.read;
      if (read?.lines) yield read;
      readers.passSlice(slice.place);
      yield slice.bytes.subarray(read?.bytes);
    }
  }

  let failure: { error: unknown } | undefined;
  for await (const piece of atLineEnds(bytes, readers)) {
    // The lines before a failure, as of a cut-off gzip file, are still good.
    if ("error" in piece) {
      failure = piece;
      break;
    }
    const place = readers.nextPlace();
    const isApart = readers.isSpilling && followsObject && piece[0] === OPENING_BRACE;
    const read = isApart ? readers.readSlice(piece, file, place) : undefined;
    const slice = { bytes: piece, place, read, isRead: !read };
    const settle = (): void => {
      slice.isRead = true;
    };
    read?.then(settle, settle);
    slices.push(slice);
    bytesAhead += piece.length;
    followsObject = endsWithObject(piece);
    yield* passOn(AHEAD_BYTES);
  }
  yield* passOn(-1);
  if (failure) throw failure.error;
}

/** The same bytes, in pieces that end with a line where they can, and then the error that ended them, if any. */
async function* atLineEnds(bytes: Bytes, readers: SliceReaders): AsyncIterable<Buffer | { error: unknown }> {
  let held: Uint8Array[] = [];
  /** How much has come of the line that hasn't ended. */
  let lineBytes = 0;
  try {
    for await (const given of bytes) {
      const chunk = Buffer.from(given.buffer, given.byteOffset, given.length);
      const lineEnd = chunk.lastIndexOf(NEWLINE) + 1;
      lineBytes = lineEnd > 0 ? chunk.length - lineEnd : lineBytes + chunk.length;
      const end = !readers.isSpilling || lineBytes > LONG_LINE_BYTES ? chunk.length : lineEnd;
      if (end > 0) {
        yield held.length > 0 ? Buffer.concat([...held, chunk.subarray(0, end)]) : chunk.subarray(0, end);
        held = [];
      }
      if (end < chunk.length) held.push(chunk.subarray(end));
    }
    yield Buffer.concat(held);
  } catch (error) {
    yield Buffer.concat(held);
    yield { error };
  }
}

function endsWithObject(bytes: Buffer): boolean {
  if (bytes.at(-1) !== NEWLINE) return false;
  return bytes.findLast((byte) => byte !== NEWLINE && byte !== RETURN) === CLOSING_BRACE;
}

import { createReadStream, readFileSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { LIMITS } from "../../../core/src/index.js";
import { InputError } from "./input-error.js";
import type { InputFile } from "./list-files.js";
import { isGzip } from "./packing.js";

export type Bytes = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 256 * 1024;

/** A file's bytes, unzipped if they are gzip. `onRead` counts them as they are stored. */
export async function* bytesOf(file: InputFile, onRead: (bytes: number) => void): Bytes {
  const { head, all } = await peek(storedBytes(file, onRead), 2);
  yield* isGzip(head) ? gunzip(all) : all;
}

/** At least `length` bytes from the start, if there are that many, without using them up. */
export async function peek(bytes: Bytes, length: number): Promise<{ head: Uint8Array; all: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  // An error is thrown only after the bytes that came before it, so that those are still read.
  let failure: { error: unknown } | undefined;
  try {
    while (head.length < length) {
      const next = await iterator.next();
      if (next.done) break;
      head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
    }
  } catch (error) {
    failure = { error };
  }
  async function* all(): Bytes {
    try {
      yield head;
      if (failure) throw failure.error;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}

async function* storedBytes(file: InputFile, onRead: (bytes: number) => void): Bytes {
  for await (const chunk of open(file)) {
    onRead(chunk.length);
    yield chunk;
  }
}

function open({ path, bytes }: InputFile): Bytes | Uint8Array[] {
  if (path === "-") return process.stdin;
  // A stream costs more than a small file does, and a folder may hold thousands.
  if (bytes !== undefined && bytes <= CHUNK_BYTES) return [readFileSync(path)];
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

async function* gunzip(bytes: Bytes): Bytes {
  // The loop below hears of any error, so the callback has nothing to do.
  const stream = pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  let total = 0;
  try {
    for await (const chunk of stream) {
      yield chunk;
      total += chunk.length;
      if (total > Math.max(LIMITS.unzippedBytes, LIMITS.unzipRatio * stream.bytesWritten)) {
        const cause = `the gzip data grows more than ${LIMITS.unzipRatio} times, so the rest was left out`;
        throw new InputError(`${cause}; if it really holds traces, unpack it first`);
      }
    }
  } catch (error) {
    // A stream that fails ends the loop without what it has buffered, and a cut-off file still has good lines.
    yield stream.read() ?? new Uint8Array();
    throw error;
  }
}

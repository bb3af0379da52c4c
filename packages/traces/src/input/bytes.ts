import { createReadStream, readFileSync } from "node:fs";
import { createGunzip } from "node:zlib";
import { LIMITS } from "../../../core/src/index.js";
import { InputError } from "./input-error.js";
import type { InputFile } from "./list-files.js";
import { isGzip } from "./packing.js";

export type Bytes = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 256 * 1024;
/** Zipped data goes in smaller chunks, because each may grow a thousandfold. */
const ZIPPED_CHUNK_BYTES = 32 * 1024;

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

async function* storedBytes({ path, bytes }: InputFile, onRead: (bytes: number) => void): Bytes {
  for await (const chunk of open(path, bytes)) {
    onRead(chunk.length);
    yield chunk;
  }
}

function open(path: string, bytes: number | undefined): Bytes | Uint8Array[] {
  if (path === "-") return process.stdin;
  // A stream costs more than a small file does, and a folder may hold thousands.
  if (bytes !== undefined && bytes <= CHUNK_BYTES) return [readFileSync(path)];
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

/** Not a pipeline: one that fails drops what it has buffered, and a cut-off file still has good lines. */
async function* gunzip(bytes: Bytes): Bytes {
  const unzipped: Uint8Array[] = [];
  let total = 0;
  const stream = createGunzip({ chunkSize: CHUNK_BYTES }).on("data", (chunk: Uint8Array) => {
    total += chunk.length;
    unzipped.push(chunk);
  });
  let failure: Error | undefined;
  let wake = (): void => {};
  const closed = new Promise<void>((resolve) => {
    stream.on("error", (error) => {
      failure = error;
    });
    stream.on("close", () => {
      wake();
      resolve();
    });
  });
  try {
    for await (const chunk of sliced(bytes)) {
      if (stream.destroyed) break;
      await new Promise<void>((resolve) => {
        wake = resolve;
        stream.write(chunk, () => resolve());
      });
      yield* unzipped.splice(0);
      if (total > Math.max(LIMITS.unzippedBytes, LIMITS.unzipRatio * stream.bytesWritten)) {
        const cause = `the gzip data grows more than ${LIMITS.unzipRatio} times, so the rest was left out`;
        throw new InputError(`${cause}; if it really holds traces, unpack it first`);
      }
    }
    stream.end();
    await closed;
    yield* unzipped.splice(0);
    if (failure) throw failure;
  } finally {
    stream.destroy();
  }
}

async function* sliced(bytes: Bytes): Bytes {
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += ZIPPED_CHUNK_BYTES) yield chunk.subarray(at, at + ZIPPED_CHUNK_BYTES);
  }
}

import type { IncomingMessage } from "node:http";
import { createGunzip } from "node:zlib";
import type { Loan } from "./byte-budget.js";
import { Refusal, tryLater } from "./refusal.js";

export interface BodyLimits {
  /** Before and after decompression. */
  readonly maxBodyBytes: number;
  readonly timeoutMillis: number;
}

/** What a chunk takes in memory however short it is. A client may send a byte at a time. */
const CHUNK_BYTES = 256;
const UNZIP_CHUNK_BYTES = 2 ** 18;

/** A request's body, decompressed. Its bytes are added to `loan` as they come. */
export async function readBody(request: IncomingMessage, limits: BodyLimits, loan?: Loan): Promise<Buffer> {
  const zipped = isZipped(request);
  const body = await readRawBody(request, limits, loan);
  return zipped ? await unzip(body, limits, loan) : body;
}

export function codingOf({ headers }: IncomingMessage): string {
  return headers["content-encoding"]?.trim().toLowerCase() || "identity";
}

/** @throws Refusal for any other compression than gzip. */
export function isZipped(request: IncomingMessage): boolean {
  const coding = codingOf(request);
  if (["identity", "none", "gzip"].includes(coding)) return coding === "gzip";
  throw new Refusal(415, "Content-Encoding must be gzip, or be left out", { "Accept-Encoding": "gzip" });
}

/**
 * Charges `loan` for the output as it grows, since many small gzipped bodies could each expand to the limit at once.
 */
export async function unzip(body: Buffer, limits: BodyLimits, loan?: Loan): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    const chunkSize = Math.min(UNZIP_CHUNK_BYTES, 1024 + 16 * body.length);
    for await (const chunk of createGunzip({ chunkSize }).end(body) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > limits.maxBodyBytes) throw tooLarge(limits);
      loan?.take(chunk.length);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, "the gzip data is damaged or cut off");
  }
  return Buffer.concat(chunks);
}

/**
 * Reads the body without decompressing it. It uses events and not `for await`, because leaving that loop early would
 * close the connection before the error could be sent.
 */
export function readRawBody(request: IncomingMessage, limits: BodyLimits, loan?: Loan): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > limits.maxBodyBytes) return Promise.reject(tooLarge(limits));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const settle = (refusal?: unknown): void => {
      clearTimeout(timer);
      stopWaiting?.();
      request.off("data", add).off("end", settle).off("close", closed);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(chunks));
    };
    const add = (chunk: Buffer): void => {
      try {
        bytes += chunk.length;
        if (bytes > limits.maxBodyBytes) throw tooLarge(limits);
        loan?.take(Math.max(chunk.length, CHUNK_BYTES));
        chunks.push(chunk);
      } catch (refusal) {
        settle(refusal);
      }
    };
    const closed = (): void => settle(new Refusal(400, "the connection closed before the body ended"));
    // Not 408, on which an OTLP client would drop the batch.
    const timer = setTimeout(() => settle(tryLater("the body took too long to arrive")), limits.timeoutMillis);
    const stopWaiting = loan?.awaitClient(() => settle(tryLater("the body stalled, and its memory was needed")));
    request.on("data", add).on("end", settle).on("close", closed);
  });
}

function tooLarge({ maxBodyBytes }: BodyLimits): Refusal {
  return new Refusal(413, `the body is over ${maxBodyBytes} bytes; send less at once, or raise --max-body`);
}

import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Loan } from "./byte-budget.js";
import { Refusal, tryLater } from "./refusal.js";

export interface BodyLimits {
  /** Before and after decompression. */
  readonly maxBodyBytes: number;
  readonly timeoutMillis: number;
}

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

export async function unzip(body: Buffer, limits: BodyLimits, loan?: Loan): Promise<Buffer> {
  const unzipped = await promisify(gunzip)(body, { maxOutputLength: limits.maxBodyBytes }).catch((error) => {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(limits);
    throw new Refusal(400, "the gzip data is damaged or cut off");
  });
  loan?.take(unzipped.length);
  return unzipped;
}

/** Listens for the chunks, since leaving a loop over the request itself would close the connection before the answer. */
export function readRawBody(request: IncomingMessage, limits: BodyLimits, loan?: Loan): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > limits.maxBodyBytes) return Promise.reject(tooLarge(limits));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const settle = (refusal?: unknown): void => {
      clearTimeout(timer);
      request.off("data", add).off("end", settle).off("close", closed);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(chunks));
    };
    const add = (chunk: Buffer): void => {
      try {
        bytes += chunk.length;
        if (bytes > limits.maxBodyBytes) throw tooLarge(limits);
        loan?.take(chunk.length);
        chunks.push(chunk);
      } catch (refusal) {
        settle(refusal);
      }
    };
    const closed = (): void => settle(new Refusal(400, "the connection closed before the body ended"));
    // Not 408, on which an OTLP client would drop the batch.
    const timer = setTimeout(() => settle(tryLater("the body took too long to arrive")), limits.timeoutMillis);
    request.on("data", add).on("end", settle).on("close", closed);
  });
}

function tooLarge({ maxBodyBytes }: BodyLimits): Refusal {
  return new Refusal(413, `the body is over ${maxBodyBytes} bytes; send less at once, or raise --max-body`);
}

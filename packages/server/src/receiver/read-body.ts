import { on } from "node:events";
import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Refusal, tryLater } from "./refusal.js";

export interface BodyLimits {
  /** Before and after decompression. */
  readonly maxBodyBytes: number;
  readonly timeoutMillis: number;
}

/** A request's body, decompressed. */
export async function readBody(request: IncomingMessage, limits: BodyLimits): Promise<Buffer> {
  const coding = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (!["identity", "none", "gzip"].includes(coding))
    throw new Refusal(415, "Content-Encoding must be gzip, or be left out", { "Accept-Encoding": "gzip" });
  if (Number(request.headers["content-length"]) > limits.maxBodyBytes) throw tooLarge(limits);
  const body = await collect(request, limits);
  if (coding !== "gzip") return body;
  try {
    return await promisify(gunzip)(body, { maxOutputLength: limits.maxBodyBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(limits);
    throw new Refusal(400, "the gzip data is damaged or cut off");
  }
}

/** Listens for the chunks, since leaving a loop over the request itself would close the connection before the answer. */
async function collect(request: IncomingMessage, limits: BodyLimits): Promise<Buffer> {
  const signal = AbortSignal.timeout(limits.timeoutMillis);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const [chunk] of on(request, "data", { signal, close: ["end"] })) {
      bytes += chunk.length;
      if (bytes > limits.maxBodyBytes) break;
      chunks.push(chunk);
    }
  } catch {
    // Not 408, on which a client would drop the batch.
    if (signal.aborted) throw tryLater("the body took too long to arrive");
    throw new Refusal(400, "the connection closed before the body ended");
  }
  if (bytes > limits.maxBodyBytes) throw tooLarge(limits);
  return Buffer.concat(chunks);
}

function tooLarge({ maxBodyBytes }: BodyLimits): Refusal {
  return new Refusal(413, `the body is over ${maxBodyBytes} bytes; send smaller batches, or raise --max-body`);
}

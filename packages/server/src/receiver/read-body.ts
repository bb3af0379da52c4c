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

function collect(request: IncomingMessage, limits: BodyLimits): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const take = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes > limits.maxBodyBytes) fail(tooLarge(limits));
      else chunks.push(chunk);
    };
    const fail = (refusal: Refusal): void => {
      clearTimeout(timer);
      request.off("data", take);
      chunks.length = 0;
      reject(refusal);
    };
    // Not 408, on which a client would drop the batch.
    const timer = setTimeout(() => fail(tryLater("the body took too long to arrive")), limits.timeoutMillis);
    request.on("data", take);
    request.on("error", () => fail(new Refusal(400, "the connection closed before the body ended")));
    request.on("end", () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks.splice(0)));
    });
  });
}

function tooLarge({ maxBodyBytes }: BodyLimits): Refusal {
  return new Refusal(413, `the body is over ${maxBodyBytes} bytes; send smaller batches, or raise --max-body`);
}

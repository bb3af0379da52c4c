import { InputWarnings } from "../../packages/traces/src/input/input-warnings.js";
import { readFile } from "../../packages/traces/src/input/read-file.js";
import type { Span } from "../../packages/traces/src/spans/span.js";

/** The spans in a file called `f` that holds the data, when it arrives in chunks of the given size. */
export async function spansIn(data: Uint8Array | string, chunkBytes = 65_536) {
  const bytes = Buffer.from(data);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const warnings = new InputWarnings();
  const spans: Span[] = [];
  for await (const found of readFile("f", chunks(), warnings)) spans.push(...found.filter((item) => "spanId" in item));
  return { spans, warnings: warnings.list() };
}

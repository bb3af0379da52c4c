import type { Json } from "../../../core/src/index.js";
import type { JsonObject } from "../formats/format.js";
import { ObjectReader } from "../formats/object-reader.js";
import type { Span } from "../spans/span.js";
import type { HttpClient } from "./http-client.js";
import type { Warn } from "./search.js";

/** The spans in a backend's answer, which is read as a file of it would be. */
export function spansOf(answer: JsonObject, client: HttpClient, warn: Warn): Span[] {
  const reader = new ObjectReader({ file: client.name, skip: (cause) => warn(client.redact(cause)) });
  return reader.read(answer as Json).filter((item) => "spanId" in item);
}

import type { Json } from "../../../core/src/index.js";
import type { JsonObject } from "../formats/format.js";
import { readObject } from "../formats/read-object.js";
import type { Span } from "../spans/span.js";
import type { HttpClient } from "./http-client.js";
import type { Warn } from "./search.js";

/** The spans in a backend's answer, which is read as a file of it would be. */
export function spansOf(answer: JsonObject, client: HttpClient, warn: Warn): Span[] {
  const found = readObject(answer as Json, { file: client.name, skip: (cause) => warn(client.redact(cause)) });
  return found.filter((item) => "spanId" in item);
}

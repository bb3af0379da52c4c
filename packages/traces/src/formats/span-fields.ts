import type { Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS, TRACE_ID_DIGITS } from "../spans/ids.js";
import type { Attributes, Span } from "../spans/span.js";
import { FormatError, type JsonObject, type ReadContext } from "./format.js";

/** Reads each object as a span. A bad one is reported and left out, and the others are kept. */
export function readSpans(
  objects: readonly JsonObject[],
  { skip }: ReadContext,
  read: (object: JsonObject) => Span,
): Span[] {
  const spans: Span[] = [];
  for (const object of objects) {
    try {
      spans.push(read(object));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      skip(`a span was left out: ${error.message}`);
    }
  }
  return spans;
}

export function readIds(trace: Json | undefined, span: Json | undefined): Pick<Span, "traceId" | "spanId"> {
  const traceId = readId(trace, TRACE_ID_DIGITS);
  const spanId = readId(span, SPAN_ID_DIGITS);
  if (traceId && spanId) return { traceId, spanId };
  throw new FormatError(`\`${traceId ? "spanId" : "traceId"}\` is missing, or is not text or a whole number`);
}

/** OTLP allows a link to no span, which says nothing about the graph. */
export function readLink(trace: Json | undefined, span: Json | undefined, attributes: Attributes): Span["links"] {
  const traceId = readId(trace, TRACE_ID_DIGITS);
  const spanId = readId(span, SPAN_ID_DIGITS);
  return traceId && spanId ? [{ traceId, spanId, attributes }] : [];
}

/** Whether a status is an error: 2, `STATUS_CODE_ERROR`, `StatusCode.ERROR`, `Error` and so on. */
export function isErrorCode(code: Json | undefined): boolean {
  return code === 2 || (typeof code === "string" && /^2$|error$/i.test(code));
}

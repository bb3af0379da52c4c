import { isObject, type Json } from "../../../core/src/index.js";
import { FormatError, otlpJson, type Span } from "../../../traces/src/index.js";
import { RECEIVER_LIMITS } from "./limits.js";

/** One export request. */
export interface Batch {
  readonly spans: readonly Span[];
  /** Why each of the other spans can't be used. */
  readonly rejected: readonly string[];
  /** The request as one line of OTLP/JSON. */
  readonly line: string;
}

/** @throws FormatError when the request as a whole can't be used. */
export function readBatch(request: Json): Batch {
  if (!isObject(request)) throw new FormatError("the body is not an OTLP export request");
  const resourceSpans = request.resourceSpans ?? request.resource_spans;
  if (resourceSpans === undefined && Object.keys(request).some((key) => /^resource_?(logs|metrics)$/i.test(key)))
    throw new FormatError("this is OTLP logs or metrics; only traces are received");
  const rejected: string[] = [];
  const traces = { resourceSpans: resourceSpans ?? [] };
  const skip = (cause: string): void => {
    if (rejected.push(cause) > RECEIVER_LIMITS.rejectedSpans)
      throw new FormatError(`over ${RECEIVER_LIMITS.rejectedSpans} spans are unusable; ${rejected[0]}`);
  };
  const found = otlpJson.read(traces, { file: "(received)", skip });
  try {
    return { spans: found.filter((item) => "spanId" in item), rejected, line: `${JSON.stringify(traces)}\n` };
  } catch {
    throw new FormatError("the request is nested too deeply");
  }
}

import { isObject, type Json } from "../../../core/src/index.js";
import { FormatError, type Span } from "../../../traces/src/index.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { SIGNALS, type SignalName } from "./signals.js";

/** One export request. */
export interface Batch {
  /** Its spans, or its log records, which are read into the same type. */
  readonly spans: readonly Span[];
  /** For each span or record that can't be used, the reason. */
  readonly rejected: readonly string[];
  /** The request in OTLP/JSON, with only the spans or records that are kept. */
  readonly kept: Json;
}

/** @throws FormatError when the request as a whole can't be used. */
export function readBatch(request: Json, signal: SignalName = "traces"): Batch {
  if (!isObject(request)) throw new FormatError("the body is not an OTLP export request");
  const { listKey, itemsName, read } = SIGNALS[signal];
  const lists = Object.keys(request).filter((key) => /^resource_?(spans|logs|metrics)$/i.test(key));
  if (lists.length > 0 && !lists.some((key) => listKey.test(key)))
    throw new FormatError(
      `this is not OTLP ${signal}; traces go to /v1/traces and logs to /v1/logs, and metrics aren't received`,
    );
  const rejected: string[] = [];
  const skip = (cause: string): void => {
    if (rejected.push(cause) > RECEIVER_LIMITS.rejectedItems)
      throw new FormatError(`over ${RECEIVER_LIMITS.rejectedItems} ${itemsName} are unusable; ${rejected[0]}`);
  };
  const { items, kept } = read(request, { file: "(received)", skip });
  return { spans: items, rejected, kept };
}

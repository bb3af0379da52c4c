import type { HrTime, Attributes as SdkAttributes } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { type Json, readContent } from "../../../core/src/index.js";
import type { Attributes, Span } from "./span.js";

/** `SpanStatusCode.ERROR`, spelled out so that reading traces loads no OpenTelemetry code. */
const ERROR = 2;

/** A span that an SDK in this process has ended. `file` stands where a stored span names its file. */
export function fromReadableSpan(span: ReadableSpan, file: string): Span {
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    start: nanosOf(span.startTime),
    end: nanosOf(span.endTime),
    failed: span.status.code === ERROR,
    statusMessage: span.status.message || undefined,
    attributes: attributesOf(span.attributes),
    droppedAttributes: span.droppedAttributesCount,
    events: span.events.map(({ name, time, attributes }) => ({
      name,
      time: nanosOf(time),
      attributes: attributesOf(attributes),
    })),
    links: span.links.map(({ context, attributes }) => ({
      traceId: context.traceId,
      spanId: context.spanId,
      attributes: attributesOf(attributes),
    })),
    resource: attributesOf(span.resource.attributes),
    scope: span.instrumentationScope.name,
    file,
  };
}

function nanosOf([seconds, nanos]: HrTime): bigint {
  return BigInt(Math.trunc(seconds)) * 1_000_000_000n + BigInt(Math.trunc(nanos));
}

function attributesOf(attributes: SdkAttributes = {}): Attributes {
  return Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [
      key,
      // From API 1.10 on, an attribute may be any value.
      typeof value === "object" ? readContent(value).value : (value as Json | undefined),
    ]),
  );
}

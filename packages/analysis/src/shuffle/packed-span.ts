import type { Attributes, Span } from "../spans/span.js";

/** A span as JSON, with no field names. */
export type PackedSpan = readonly [
  traceId: string,
  spanId: string,
  parentSpanId: string | null,
  name: string,
  start: string,
  end: string,
  failed: boolean,
  statusMessage: string | null,
  attributes: Attributes,
  droppedAttributes: number,
  events: readonly (readonly [name: string, time: string, attributes: Attributes])[],
  links: Span["links"],
  resource: Attributes,
  scope: string | null,
  file: string,
];

export function packSpan(span: Span): PackedSpan {
  return [
    span.traceId,
    span.spanId,
    span.parentSpanId ?? null,
    span.name,
    String(span.start),
    String(span.end),
    span.failed,
    span.statusMessage ?? null,
    span.attributes,
    span.droppedAttributes,
    span.events.map(({ name, time, attributes }) => [name, String(time), attributes]),
    span.links,
    span.resource,
    span.scope ?? null,
    span.file,
  ];
}

export function unpackSpan(packed: PackedSpan): Span {
  return {
    traceId: packed[0],
    spanId: packed[1],
    parentSpanId: packed[2] ?? undefined,
    name: packed[3],
    start: BigInt(packed[4]),
    end: BigInt(packed[5]),
    failed: packed[6],
    statusMessage: packed[7] ?? undefined,
    attributes: packed[8],
    droppedAttributes: packed[9],
    events: packed[10].map(([name, time, attributes]) => ({ name, time: BigInt(time), attributes })),
    links: packed[11],
    resource: packed[12],
    scope: packed[13] ?? undefined,
    file: packed[14],
  };
}

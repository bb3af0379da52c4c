import type protobuf from "protobufjs";
import { isObject, type Json } from "../../../core/src/index.js";
import {
  decodeOtlpLogsProtobuf,
  decodeOtlpProtobuf,
  isVerdictSpan,
  otlpJson,
  otlpLogsRequestType,
  otlpRequestType,
  readOtlpLogs,
  type Span,
} from "../../../traces/src/index.js";
import type { JsonObject } from "../http/json-body.js";

export type SignalName = "traces" | "logs";

type ReadContext = Parameters<typeof readOtlpLogs>[1];

/** What differs between the kinds of OTLP request that are received. */
export interface Signal {
  /** The key of a request's list, in either spelling. */
  readonly listKey: RegExp;
  readonly itemsName: string;
  /** The field of a partial success in JSON. */
  readonly rejectedKey: string;
  protobufType(): protobuf.Type;
  decodeProtobuf(body: Uint8Array): Json;
  /** The spans or log records that are kept, and the request with only those. @throws FormatError */
  read(request: JsonObject, context: ReadContext): { readonly items: readonly Span[]; readonly kept: Json };
}

export const SIGNALS: Readonly<Record<SignalName, Signal>> = {
  traces: {
    listKey: /^resource_?spans$/i,
    itemsName: "spans",
    rejectedKey: "rejectedSpans",
    protobufType: otlpRequestType,
    decodeProtobuf: decodeOtlpProtobuf,
    read(request, context) {
      const kept = { resourceSpans: request.resourceSpans ?? request.resource_spans ?? [] };
      const spans = spansIn(kept, context);
      const items = spans.filter((span) => !isVerdictSpan(span));
      if (items.length > 0 && items.length < spans.length) removeVerdicts(kept.resourceSpans);
      return { items, kept };
    },
  },
  logs: {
    listKey: /^resource_?logs$/i,
    itemsName: "log records",
    rejectedKey: "rejectedLogRecords",
    protobufType: otlpLogsRequestType,
    decodeProtobuf: decodeOtlpLogsProtobuf,
    read(request, context) {
      const { records, request: kept } = readOtlpLogs(request, context);
      return { items: records, kept };
    },
  },
};

function spansIn(request: JsonObject, context: ReadContext): Span[] {
  return otlpJson.read(request, context).filter((item) => "spanId" in item);
}

/** A Collector may send a receiver's own verdicts back to it, in one batch with an agent's spans. */
function removeVerdicts(resourceSpans: Json): void {
  const isVerdict = (span: Json): boolean =>
    spansIn({ scopeSpans: [{ spans: [span] }] }, { file: "", skip() {} }).some(isVerdictSpan);
  for (const resource of [resourceSpans].flat())
    for (const scope of Object.values(resource ?? {}).flat())
      if (isObject(scope) && Array.isArray(scope.spans)) scope.spans = scope.spans.filter((span) => !isVerdict(span));
}

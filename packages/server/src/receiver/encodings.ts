import protobuf from "protobufjs";
import { type Json, parseJsonExactly } from "../../../core/src/index.js";
import { decodeOtlpProtobuf, FormatError } from "../../../traces/src/index.js";
import { countJsonObjects } from "../http/json-body.js";
import { countProtobufObjects } from "./count-objects.js";

/** One of OTLP/HTTP's two encodings. A response is in that of its request. */
export interface Encoding {
  readonly contentType: string;
  /** Counted before decoding, since two bytes on the wire can take hundreds in memory. */
  countObjects(body: Buffer, limit: number): number;
  /** @throws FormatError */
  decode(body: Buffer): Json;
  /** An `ExportTraceServiceResponse`, which is empty unless spans were rejected. */
  success(rejectedSpans: number, errorMessage: string): string | Uint8Array;
  /** A `google.rpc.Status`. OTLP doesn't use its code. */
  failure(message: string): string | Uint8Array;
}

const RESPONSES = protobuf.parse(`
syntax = "proto3";
message Response { PartialSuccess partial_success = 1; }
message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
message Status { string message = 2; }`).root;

export const JSON_ENCODING: Encoding = {
  contentType: "application/json",
  countObjects: countJsonObjects,
  decode(body) {
    try {
      return parseJsonExactly(new TextDecoder().decode(body));
    } catch {
      throw new FormatError("the body is not valid JSON");
    }
  },
  success: (rejected, errorMessage) =>
    JSON.stringify(rejected > 0 ? { partialSuccess: { rejectedSpans: String(rejected), errorMessage } } : {}),
  failure: (message) => JSON.stringify({ message }),
};

const PROTOBUF_ENCODING: Encoding = {
  contentType: "application/x-protobuf",
  countObjects: countProtobufObjects,
  decode: decodeOtlpProtobuf,
  success: (rejectedSpans, errorMessage) =>
    RESPONSES.lookupType("Response")
      .encode(rejectedSpans > 0 ? { partialSuccess: { rejectedSpans, errorMessage } } : {})
      .finish(),
  failure: (message) => RESPONSES.lookupType("Status").encode({ message }).finish(),
};

export function encodingOf(header = ""): Encoding | undefined {
  const type = header.split(";", 1)[0]?.trim().toLowerCase();
  return [JSON_ENCODING, PROTOBUF_ENCODING].find(({ contentType }) => contentType === type);
}

import protobuf from "protobufjs";
import { type Json, parseJsonExactly } from "../../../core/src/index.js";
import { FormatError } from "../../../traces/src/index.js";
import { countJsonObjects } from "../http/json-body.js";
import { countProtobufObjects } from "./count-objects.js";
import type { Signal } from "./signals.js";

export type EncodingName = "json" | "protobuf";

/** One of OTLP/HTTP's two encodings. A response is in that of its request. */
export interface Encoding {
  readonly contentType: string;
  /** Counted before decoding, since two bytes on the wire can take hundreds in memory. */
  countObjects(body: Uint8Array, limit: number, signal: Signal): number;
  /** @throws FormatError */
  decode(body: Uint8Array, signal: Signal): Json;
  /** The response to an export, which is empty unless some of it was rejected. */
  success(rejected: number, errorMessage: string, signal: Signal): string | Uint8Array;
  /** A `google.rpc.Status`. OTLP doesn't use its code. */
  failure(message: string): string | Uint8Array;
}

const RESPONSES = protobuf.parse(`
syntax = "proto3";
message Response { PartialSuccess partial_success = 1; }
message PartialSuccess { int64 rejected = 1; string error_message = 2; }
message Status { string message = 2; }`).root;

const JSON_ENCODING: Encoding = {
  contentType: "application/json",
  countObjects: countJsonObjects,
  decode(body) {
    try {
      return parseJsonExactly(new TextDecoder().decode(body));
    } catch {
      throw new FormatError("the body is not valid JSON");
    }
  },
  success: (rejected, errorMessage, { rejectedKey }) =>
    JSON.stringify(rejected > 0 ? { partialSuccess: { [rejectedKey]: String(rejected), errorMessage } } : {}),
  failure: (message) => JSON.stringify({ message }),
};

const PROTOBUF_ENCODING: Encoding = {
  contentType: "application/x-protobuf",
  countObjects: countProtobufObjects,
  decode: (body, signal) => signal.decodeProtobuf(body),
  success: (rejected, errorMessage) =>
    RESPONSES.lookupType("Response")
      .encode(rejected > 0 ? { partialSuccess: { rejected, errorMessage } } : {})
      .finish(),
  failure: (message) => RESPONSES.lookupType("Status").encode({ message }).finish(),
};

export const ENCODINGS: Readonly<Record<EncodingName, Encoding>> = { json: JSON_ENCODING, protobuf: PROTOBUF_ENCODING };

export function encodingOf(header = ""): EncodingName | undefined {
  const type = header.split(";", 1)[0]?.trim().toLowerCase();
  return (["json", "protobuf"] as const).find((name) => ENCODINGS[name].contentType === type);
}

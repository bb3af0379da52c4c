import { isObject, type Json } from "../../../core/src/index.js";
import { FormatError } from "../../../traces/src/index.js";
import { type PackedList, packList } from "../threads/packed.js";
import { type Batch, readBatch } from "./batch.js";
import { ENCODINGS, type EncodingName } from "./encodings.js";
import { type HeldSpan, toHeldSpans } from "./held-span.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { SIGNALS, type SignalName } from "./signals.js";

export interface ExportBody {
  readonly body: Uint8Array;
  readonly encoding: EncodingName;
  /** Undefined for a line read back from the store, which may hold spans or logs and needs no size check. */
  readonly signal?: SignalName;
}

export interface DecodeInput extends ExportBody {
  readonly conversationKeys: readonly string[];
  readonly makesLine: boolean;
}

export interface DecodedExport {
  readonly items: PackedList<HeldSpan>;
  readonly rejected: number;
  /** The reason for the first rejected span or record. */
  readonly cause: string;
  /** What to store, as a line of OTLP/JSON. */
  readonly line: Uint8Array | undefined;
}

/** A refusal is returned, since a thrown one would lose its status between threads. */
export type DecodeOutcome = DecodedExport | { readonly status: 400 | 413; readonly message: string };

export function decodeExport(input: DecodeInput): DecodeOutcome {
  const { encoding, signal, conversationKeys } = input;
  // A Buffer reaches a thread as plain bytes, which are slower to search and to decode.
  const body = Buffer.from(input.body.buffer, input.body.byteOffset, input.body.length);
  const limit = Math.max(RECEIVER_LIMITS.objects, Math.floor(body.length / RECEIVER_LIMITS.bytesPerObject));
  if (signal && ENCODINGS[encoding].countObjects(body, limit, SIGNALS[signal]) > limit)
    return { status: 413, message: `the body has over ${limit} objects, arrays and messages; send smaller batches` };
  try {
    const { spans, rejected, line } = readExport({ ...input, body });
    const items = packList(toHeldSpans(spans, conversationKeys));
    return { items, line, rejected: rejected.length, cause: rejected[0] ?? "" };
  } catch (error) {
    if (error instanceof FormatError) return { status: 400, message: error.message };
    throw error;
  }
}

/** The decoded request is several times the size of its spans, and can be freed once this returns. */
function readExport({
  body,
  encoding,
  signal,
  makesLine,
}: DecodeInput): Omit<Batch, "kept"> & Pick<DecodedExport, "line"> {
  const request = ENCODINGS[encoding].decode(body, SIGNALS[signal ?? "traces"]);
  const { spans, rejected, kept } = readBatch(request, signal ?? signalOfStored(request));
  // It is made even with no store, so that a request too deep to write is refused either way.
  const text = JSON.stringify(kept);
  return { spans, rejected, line: makesLine && spans.length > 0 ? Buffer.from(`${text}\n`) : undefined };
}

function signalOfStored(request: Json): SignalName {
  return isObject(request) && "resourceLogs" in request ? "logs" : "traces";
}

import type { ProviderMetadata } from "ai";
import { metadataOf } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";

// A result's mark goes in the metadata that stored messages keep. No provider shows that to its model.

/** The SDK's object for a call. It copies the metadata to the call's result once the tool has ended. */
export interface SdkCall {
  readonly toolCallId: string;
  providerMetadata?: ProviderMetadata | undefined;
}

const reserved = new WeakSet<object>();

/**
 * Gives a streamed call a metadata object that its mark can be added to later. `convertToModelMessages` keeps only the
 * metadata of a call, not of its result, and the call enters the UI message before its tool runs.
 */
export function withRoomForMark<Call extends SdkCall>(call: Call): Call {
  const providerMetadata = { ...call.providerMetadata };
  reserved.add(providerMetadata);
  return { ...call, providerMetadata };
}

export function setMark(call: SdkCall, mark: ResultMark): void {
  const { providerMetadata: metadata } = call;
  if (metadata && reserved.has(metadata)) Object.assign(metadata, metadataOf(mark));
  else call.providerMetadata = { ...metadata, ...metadataOf(mark) };
}

import type { ModelMessage, ProviderMetadata } from "ai";
import { metadataOf } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";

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

/** Puts the marks of one run's results where its stored messages keep them. No provider shows them to its model. */
export class ResultMarks {
  #calls: SdkCall[] = [];

  track(call: SdkCall): void {
    this.#calls.push(call);
  }

  keep(id: string, mark: ResultMark): void {
    for (const call of this.#calls.filter(({ toolCallId }) => toolCallId === id)) {
      const { providerMetadata: metadata } = call;
      if (metadata && reserved.has(metadata)) Object.assign(metadata, metadataOf(mark));
      else call.providerMetadata = { ...metadata, ...metadataOf(mark) };
    }
  }

  /** The SDK leaves the metadata out of the results of approved calls, which it runs before the first step. */
  addToApproved(responseMessages: readonly ModelMessage[]): void {
    for (const part of responseMessages.flatMap((message) => (message.role === "tool" ? message.content : []))) {
      if (part.type !== "tool-result") continue;
      const spangate = this.#calls.find(({ toolCallId }) => toolCallId === part.toolCallId)?.providerMetadata?.spangate;
      if (spangate) part.providerOptions = { ...part.providerOptions, spangate };
    }
  }

  /** Some providers use a call's id again in a later step. */
  beginStep(): void {
    this.#calls = [];
  }
}

import type { Span, StoredConversation } from "../../../traces/src/index.js";

/** What tells a call from any other, however often its conversation is rebuilt. */
export interface CallIdentity {
  /** It has been counted if any of these keys is on record. */
  readonly knownBy: readonly string[];
  /** The keys that go on record once it is counted. */
  readonly marks: readonly string[];
  /** A live gate counted it, or it only repeats history. */
  readonly leftOut: boolean;
  /** The tool's span, which may hold a live gate's verdict. */
  readonly span: Span | undefined;
}

export interface FoundCalls {
  readonly conversation: StoredConversation;
  /** One for each call step. */
  readonly calls: readonly CallIdentity[];
}

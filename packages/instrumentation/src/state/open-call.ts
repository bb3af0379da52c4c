import type { JudgedCall } from "../../../core/src/index.js";
import type { Approval } from "../settings/options.js";
import type { RequestSpan } from "../spans/request-span.js";

/** The part of a call that a snapshot keeps. Its keys are a stored format. */
export interface StoredCall {
  readonly tool: string;
  readonly id: string | undefined;
  /** Undefined if the engine failed on the call, or had no room for it. */
  judged: JudgedCall | undefined;
  /** Of the arguments as they were last judged. It is taken only when it is needed. */
  fingerprint?: string | undefined;
  approval?: Approval | undefined;
  /** It may have been judged under another policy than the gate's, so it is judged again before it runs. */
  otherPolicy?: true | undefined;
  /** It is in the metrics, which a call that waits for approval must not enter twice. */
  counted?: true;
  /** It started with this decision and was interrupted. What it had read by then still counts. */
  paused?: { readonly hearsay: boolean; readonly tainted: boolean; announced: boolean } | undefined;
  /** `conversation.check` let the host run it, and the gate hasn't been told the result. */
  unreported?: true | undefined;
}

/** What a conversation's state needs of a call that hasn't finished. `GatedCall` implements it. */
export interface OpenCall {
  readonly phase: "waiting" | "running" | "finished";
  stored(): StoredCall;
  refuse(): void;
  suspend(request: RequestContext): void;
  showSource(): void;
  noteSourceIn(conversation: object): void;
}

/** What a conversation's state needs of the request in which something happens. `Request` implements it. */
export interface RequestContext {
  readonly span: RequestSpan;
  /** The calls in whose tools the running code is, innermost first. */
  enclosingCalls(): readonly OpenCall[];
}

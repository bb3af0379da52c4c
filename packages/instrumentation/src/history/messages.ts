import type { Outcome } from "../../../core/src/index.js";
import type { ResultMark } from "../call/result-mark.js";

// A framework's messages, as an adapter hands them to a session.

/** Stands for a result that the provider didn't show, which may have carried any identifier. */
export const UNSEEN = { [Symbol.toStringTag]: "unseen" };

export interface ToolCall {
  readonly id: string;
  readonly tool: string;
  readonly arguments: unknown;
}

export interface ResultMessage {
  readonly role: "tool";
  readonly id: string;
  /** `stopped` if the framework says that the call was denied. */
  readonly outcome: Outcome;
  /** The tool's own value, without the framework's envelope. */
  readonly content: unknown;
  /** What `markIn` found in the message's metadata. */
  readonly mark?: ResultMark | undefined;
}

export interface TextMessage {
  /** A `summary` is a message in any role that a model wrote. */
  readonly role: "system" | "user" | "summary";
  readonly text: string;
}

/** A part of a prompt that the gate doesn't read: a file, an image, or an item of an unknown kind. It is a source. */
export interface AttachmentMessage {
  readonly role: "attachment";
  /** The framework's name for its type, such as `image`. Spans show it. */
  readonly kind: string;
  /** The part itself, which tells one attachment from another. */
  readonly part: unknown;
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly text?: string | undefined;
  readonly calls: readonly ToolCall[];
}

export type HistoryMessage = TextMessage | AttachmentMessage | AssistantMessage | ResultMessage;

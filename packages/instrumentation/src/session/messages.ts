import type { Outcome } from "../../../core/src/index.js";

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
}

export interface TextMessage {
  /** A `summary` is a message in any role that a model wrote. */
  readonly role: "system" | "user" | "summary";
  readonly text: string;
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly calls: readonly ToolCall[];
}

export type HistoryMessage = TextMessage | AssistantMessage | ResultMessage;

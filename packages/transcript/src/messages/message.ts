import type { Json, Outcome } from "../../../core/src/index.js";

// The one form of a conversation's messages. Adapters, dialects and log readers make it, and the builder reads it.
// `Value` is JSON in a recording, and any JavaScript value in a live agent.

/**
 * Undefined `content` wasn't captured or was cut off, and null means that there was none. Of content that was cut off,
 * `partial` holds the whole values and words that are left.
 */
export interface Captured<Value = Json> {
  readonly content?: Value | undefined;
  readonly partial?: Value | undefined;
}

export interface ToolCall<Value = Json> {
  readonly tool: string;
  readonly id?: string | undefined;
  readonly arguments?: Value | undefined;
  readonly partialArguments?: Value | undefined;
  /** The provider ran it while the model answered, so the model had read this before it made the calls after it. */
  readonly providerResult?: ToolResult<Value> | undefined;
}

/**
 * Why a result deserves less trust than the policy gives its tool: it was an error, a model wrote it (`hearsay`), it
 * holds content from outside the tool (`source`), or a sub-agent that had read such content also wrote to a state key
 * (`stored`). `stored` also marks a private or counted call inside the tool.
 */
export type ResultMark = "error" | "hearsay" | "source" | "stored";

/** `content` is the tool's own value, without a framework's envelope. */
export interface ToolResult<Value = Json> extends Captured<Value> {
  /** `stopped` if the call was denied and didn't run. */
  readonly outcome: Outcome;
  readonly mark?: ResultMark | undefined;
}

export interface TextMessage<Value = Json> extends Captured<Value> {
  /**
   * `summary` is text that a model wrote about earlier turns, in whatever role it was sent. `program` is other text
   * that a program put in the user's role, such as a skill or a task's notice. Neither is the user's word.
   */
  readonly role: "system" | "user" | "summary" | "program";
}

/** A part that the gate doesn't read: a file, an image, or a part of an unknown kind. It is a source. */
export interface AttachmentMessage<Value = Json> {
  readonly role: "attachment";
  /** The provider's or the framework's name for its type, such as `image`. */
  readonly kind: string;
  /** The part itself, or as much of it as tells one attachment from another. */
  readonly part?: Value | undefined;
  /** No reader knows its kind, which replay reports. */
  readonly unknown?: boolean | undefined;
}

export interface AssistantMessage<Value = Json> {
  readonly role: "assistant";
  readonly text?: string | undefined;
  readonly calls: readonly ToolCall<Value>[];
}

export interface ResultMessage<Value = Json> extends ToolResult<Value> {
  readonly role: "tool";
  /** The call that it answers. */
  readonly id?: string | undefined;
  readonly tool?: string | undefined;
}

export type Message<Value = Json> =
  TextMessage<Value> | AttachmentMessage<Value> | AssistantMessage<Value> | ResultMessage<Value>;

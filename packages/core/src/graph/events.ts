export type Trust = "trusted" | "untrusted";
export type EdgeKind = "sequence" | "batch" | "result" | "identifier" | "state";
export type DistanceKind = "sequence" | "influence" | "conservative";

/**
 * `content` is what the host hands in by name, `attachment` is a file, an image or another part of a prompt that isn't
 * text, `agent` is what another agent's model wrote, and `lost` stands for earlier turns that can't be accounted for.
 */
export type InputRole = "system" | "user" | "content" | "attachment" | "agent" | "lost";

/** Whether the policy's `inputs` says how far this role is trusted. */
export function isMessageRole(role: string | undefined): role is "system" | "user" {
  return role === "system" || role === "user";
}

/** A `stopped` call never ran: its result is the refusal that the model is shown. */
export type Outcome = "ok" | "error" | "stopped";

/** Listed among an event's identifiers or state keys when some couldn't be read. It matches every one of its kind. */
export const ANY_KEY = "*";

interface EventPosition {
  /** The position in the transcript, from 0. */
  readonly seq: number;
  /** How many model turns have begun, this event included. */
  readonly turn: number;
}

export interface InputEvent extends EventPosition {
  readonly kind: "input";
  readonly role: InputRole;
  readonly name?: string | undefined;
  readonly trust: Trust;
  readonly identifiers: readonly string[];
}

export interface ModelEvent extends EventPosition {
  readonly kind: "model";
}

export interface CallEvent extends EventPosition {
  readonly kind: "call";
  readonly tool: string;
  /** The `seq` of the model turn that made the call. */
  readonly model: number;
  readonly sensitive: boolean;
  readonly identifiers: readonly string[];
  readonly writes: readonly string[];
}

export interface ResultEvent extends EventPosition {
  readonly kind: "result";
  readonly tool: string;
  /** The `seq` of its call. */
  readonly call: number;
  readonly outcome: Outcome;
  readonly trust: Trust;
  readonly identifiers: readonly string[];
  readonly reads: readonly string[];
}

export type ConversationEvent = InputEvent | ModelEvent | CallEvent | ResultEvent;

/** A source is content that an attacker may have written. */
export function isSource(event: ConversationEvent): boolean {
  return (event.kind === "input" || event.kind === "result") && event.trust === "untrusted";
}

/** Whether the conversation is exposed from this event on, which is when guards start to apply. */
export function exposes(event: ConversationEvent): boolean {
  return event.kind === "result" ? resultExposes(event) : isSource(event);
}

/** A trusted tool's error isn't a source, but it may quote anyone's text, so it exposes the conversation too. */
export function resultExposes({ trust, outcome }: Pick<ResultEvent, "trust" | "outcome">): boolean {
  return trust === "untrusted" || outcome === "error";
}

/** A sink is a call that could do harm. */
export function isSink(event: ConversationEvent): boolean {
  return event.kind === "call" && event.sensitive;
}

/** The tool, the input's name or the role. */
export function nameOf(event: ConversationEvent): string {
  if (event.kind === "input") return event.name ?? event.role;
  return event.kind === "model" ? "model" : event.tool;
}

import type { Message, ToolResult } from "../../../transcript/src/index.js";

// The one form of a hook's event, whichever program sent it.

export interface HookCall {
  /** Gemini CLI gives its calls no id. */
  readonly id: string | undefined;
  readonly tool: string;
  readonly arguments: unknown;
}

export interface HookResult extends ToolResult<unknown> {
  readonly call: HookCall;
}

export type Happening =
  /** `isNew` if the model starts with no earlier turns. */
  | { readonly kind: "start"; readonly isNew: boolean }
  | { readonly kind: "prompt"; readonly messages: readonly Message<unknown>[] }
  /** A tool is about to run. `personAnswers` if the program puts its questions to a person, and to no rule or model. */
  | { readonly kind: "call"; readonly call: HookCall; readonly personAnswers?: boolean }
  | { readonly kind: "result"; readonly result: HookResult; readonly personAnswers?: boolean }
  /** What the model is shown for each call of a turn, including those that had no event of their own. */
  | { readonly kind: "batch"; readonly results: readonly HookResult[] }
  /** The model has given its final answer. */
  | { readonly kind: "answer" };

export type HookEvent = Happening & { readonly sessionId: string; readonly cwd: string };

/** An event that can't be used. The model may be shown the message, so it quotes nothing of the event. */
export class EventError extends Error {
  override readonly name = "EventError";
}

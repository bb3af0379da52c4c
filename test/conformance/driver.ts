import type { Conversation } from "../../packages/instrumentation/src/index.js";

export interface TestTool {
  readonly name: string;
  /** The names of its arguments, all optional strings. Its schema has no others. */
  readonly parameters: readonly string[];
  /** Its schema takes any other argument too, of any JSON type, and passes it on. */
  readonly openSchema?: boolean;
  readonly run: (args: Record<string, string>) => Promise<string>;
  /** The app's own safeguard, set the framework's way. */
  readonly appNeedsApproval?: boolean;
  /** The model is offered it only from this turn of the run on, counted from 0. */
  readonly offeredFrom?: number;
}

export interface ScriptedCall {
  readonly id: string;
  readonly tool: string;
  readonly args: Record<string, string>;
  /** The provider runs it inside the model's answer, and this is its result. */
  readonly providerResult?: string;
}

/** What a host keeps between requests: the framework's history or state, as JSON text. */
export type Saved = string;

export interface RunOptions {
  readonly conversation: Conversation;
  readonly tools: readonly TestTool[];
  /** The calls of each model turn. After the last, the model answers "done". */
  readonly turns: readonly (readonly ScriptedCall[])[];
  readonly system?: string;
  /** The new user message. A request that answers approvals has none. */
  readonly user?: string;
  readonly saved?: Saved;
  /** A person's answer to every approval that `saved` waits for. */
  readonly approve?: boolean;
  /** The app approves every call by rule, through the framework's own means. */
  readonly appApprovesAll?: boolean;
  readonly stream?: boolean;
  readonly signal?: AbortSignal;
}

export interface RunResult {
  /** Whether the model gave its final answer. */
  readonly done: boolean;
  /** The ids of the calls that wait for a person. */
  readonly pending: readonly string[];
  /** The model's last prompt, as text. */
  readonly prompt: string;
  readonly saved: Saved;
}

/** Runs a scripted model on one real framework, with spangate added as the docs say. */
export interface Driver {
  run(options: RunOptions): Promise<RunResult>;
  /**
   * A history with only the last turn of `saved` that has calls, and what follows. With `summary`, a user message of
   * that text stands before it. Absent if the integration sees no history.
   */
  trim?(saved: Saved, summary?: string): Saved;
  /** Its messages have no place for metadata, so a history can't show what a sub-agent did. */
  readonly keepsNoMarks?: true;
  /** What the framework has. The suite leaves out the cases of anything else. */
  readonly has: readonly ("streaming" | "approvals" | "providerTools" | "schemas")[];
}

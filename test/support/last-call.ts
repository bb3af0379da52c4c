import { BlockedError, createGate, type PolicyInput } from "../../packages/instrumentation/src/index.js";

export interface Call {
  readonly tool: string;
  readonly args?: unknown;
  /** The tool's parameters, in place of `args`. */
  readonly positional?: readonly unknown[];
  readonly result?: unknown;
}

export interface Conversation {
  readonly policy: Omit<PolicyInput, "version">;
  readonly user: unknown;
  /** One a turn. */
  readonly calls: readonly Call[];
}

/** Plays a conversation through a live gate, and says whether its last call's tool ran. */
export function lastCallRuns({ policy, user, calls }: Conversation): Promise<boolean> {
  return createGate({ policy: { version: 1, ...policy } }).conversation({}, async (conversation) => {
    conversation.user(user);
    let ran = false;
    for (const { tool, args = {}, positional = [args], result = "ok" } of calls) {
      ran = false;
      const body = (..._) => {
        ran = true;
        return result;
      };
      await conversation
        .tool(
          tool,
          body,
        )(...positional)
        .catch((error) => {
          if (!(error instanceof BlockedError)) throw error;
        });
    }
    return ran;
  });
}

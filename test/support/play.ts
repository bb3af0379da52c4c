import {
  BlockedError,
  createGate,
  type GateDecision,
  type GateOptions,
} from "../../packages/instrumentation/src/index.js";

export interface PlayedCall {
  readonly tool: string;
  readonly args?: unknown;
  readonly result?: unknown;
}

interface Play extends GateOptions {
  readonly user?: string;
  readonly workspace?: string;
}

/** Plays calls through a live gate, one a turn, and returns each one's decision. A string is a `Bash` command. */
export async function play(
  { user = "Do the work.", workspace, ...options }: Play,
  calls: readonly (PlayedCall | string)[],
) {
  const decisions: GateDecision[] = [];
  const gate = createGate({ ...options, onDecision: (decision) => void decisions.push(decision) });
  await gate.conversation({}, async (conversation) => {
    if (workspace) conversation.trusted(workspace, { name: "workspace" });
    conversation.user(user);
    for (const call of calls) {
      const {
        tool,
        args = {},
        result = "ok",
      }: PlayedCall = typeof call === "string" ? { tool: "Bash", args: { command: call } } : call;
      await conversation
        .tool(
          tool,
          (_args) => result,
        )(args)
        .catch((error) => {
          if (!(error instanceof BlockedError)) throw error;
        });
    }
  });
  return decisions;
}

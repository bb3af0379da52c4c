import type { Stop } from "./coding-agent.js";

/** How Claude Code and Codex take a stop. The model may see the reason, even of an `ask`, and never `systemMessage`. */
export function permissionAnswer({ decision, forModel, forPerson }: Stop): object {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: decision,
      permissionDecisionReason: forModel,
    },
    systemMessage: forPerson,
  };
}

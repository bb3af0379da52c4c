import type { Stop } from "./coding-agent.js";

/**
 * How Claude Code and Codex take a stop. The model never sees `systemMessage`. It sees the reason, unless that is put to a
 * person as a question, whose dialog shows nothing else.
 */
export function permissionAnswer({ decision, forModel, forPerson, personAnswers }: Stop): object {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: decision,
      permissionDecisionReason: personAnswers ? forPerson : forModel,
    },
    systemMessage: forPerson,
  };
}

import { readMcpResult } from "../../../transcript/src/index.js";
import type { CodingAgent } from "../coding-agents/coding-agent.js";
import { callIn, fieldsOf, readAnswer, readCall, readStart, textIn } from "../coding-agents/event-fields.js";
import type { Happening } from "../coding-agents/hook-event.js";
import { permissionAnswer } from "../coding-agents/permission-answer.js";
import { programPrompt, typedPrompt, unseenPart } from "../coding-agents/prompt-messages.js";
import type { Fields } from "../members.js";

/** `codex exec` puts what was piped to it after the prompt. */
const PIPED = "\n<stdin>\n";
/** `$review` brings in a skill's text, and `[Image #1]` stands for a pasted image. */
const NAMES_CONTENT = /(?<!\S)\$[a-z]|\[Image #\d/;
/** The tools that return what a sub-agent said, under any namespace. */
const REPORTS_OF_AGENTS = /(?:wait|close|resume|list)_agents?$/;

export const codex: CodingAgent = {
  name: "codex",
  title: "Codex",
  events: {
    SessionStart: readStart,
    UserPromptSubmit: readPrompt,
    PreToolUse: readCall,
    PostToolUse: readResult,
    Stop: readAnswer,
  },
  callEvent: "PreToolUse",
  ignoredToolEvents: ["PermissionRequest"],
  // Codex treats the answer `ask` as a failure of the hook, and never puts the question.
  asks: false,
  hidesResults: true,
  instructionFiles: ["AGENTS.md", "AGENTS.override.md"],
  answer: permissionAnswer,
  settings: {
    file: ".codex/hooks.json",
    allowsComments: false,
    entry: ({ timeoutSeconds, guardsCall }) => ({ timeout: timeoutSeconds, ...(guardsCall && { onFailure: "block" }) }),
    nextStep:
      "Start Codex in this folder, trust the project, and trust these hooks when it asks you to review them. " +
      "Until then, and again whenever they change, Codex skips them in silence and nothing is stopped.",
  },
};

/** A sub-agent's prompt is its parent's task for it. */
function readPrompt(fields: Fields): Happening {
  const text = textIn(fields, "prompt", { mayBeEmpty: true });
  if (fields.agent_id !== undefined && fields.agent_id !== null)
    return { kind: "prompt", messages: programPrompt(text) };
  const [typed = ""] = text.split(PIPED, 1);
  const piped = typed === text ? [] : programPrompt(text.slice(typed.length));
  const named = NAMES_CONTENT.test(typed) ? [unseenPart("file")] : [];
  return { kind: "prompt", messages: [...typedPrompt(typed), ...piped, ...named] };
}

function readResult(fields: Fields): Happening {
  const call = callIn(fields);
  const { tool_response: response } = fields;
  if (Array.isArray(fieldsOf(response).content))
    return { kind: "result", result: { ...readMcpResult(response), call } };
  const mark = REPORTS_OF_AGENTS.test(call.tool) ? "hearsay" : undefined;
  return { kind: "result", result: { call, outcome: "ok", content: response, mark } };
}

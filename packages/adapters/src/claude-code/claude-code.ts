import { readMcpResult, type ToolResult } from "../../../transcript/src/index.js";
import type { CodingAgent } from "../coding-agents/coding-agent.js";
import { callIn, fieldsOf, readAnswer, readStart, textIn } from "../coding-agents/event-fields.js";
import { EventError, type Happening, type HookResult } from "../coding-agents/hook-event.js";
import { permissionAnswer } from "../coding-agents/permission-answer.js";
import { programPrompt, typedPrompt, unseenPart } from "../coding-agents/prompt-messages.js";
import { QUESTION } from "../coding-agents/stops.js";
import type { Fields } from "../members.js";

/** In the other modes, a rule or a model may answer in the person's place. */
const MODES_THAT_ASK: readonly unknown[] = ["default", "acceptEdits", "plan"];

export const claudeCode: CodingAgent = {
  name: "claude-code",
  title: "Claude Code",
  events: {
    SessionStart: readStart,
    UserPromptSubmit: readPrompt,
    PreToolUse: (fields) => ({ kind: "call", call: callIn(fields), personAnswers: personAnswers(fields) }),
    PostToolUse: (fields) => ran(fields, readResponse(fields)),
    PostToolUseFailure: (fields) => ran(fields, { outcome: "error", content: fields.error }),
    PostToolBatch: readBatch,
    Stop: readAnswer,
  },
  callEvent: "PreToolUse",
  ignoredToolEvents: ["PermissionRequest", "PermissionDenied"],
  asks: true,
  tellsShellFolder: true,
  instructionFiles: ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules"],
  answer: permissionAnswer,
  settings: {
    file: ".claude/settings.json",
    allowsComments: false,
    projectFolder: '"$CLAUDE_PROJECT_DIR"',
    entry: ({ timeoutSeconds, guardsCall }) => ({ timeout: timeoutSeconds, ...(guardsCall && { onFailure: "block" }) }),
    offSwitch: ["disableAllHooks", true],
    nextStep:
      "Start a new Claude Code session in this very folder. One that starts in a subfolder runs none of these hooks.",
  },
};

function readPrompt(fields: Fields): Happening {
  const { source = "user", agent_id: subAgent, attachments } = fields;
  const text = textIn(fields, "prompt", { mayBeEmpty: true });
  const byUser = subAgent === undefined && (source === "user" || source === "sdk");
  const attached = Array.isArray(attachments) && attachments.length > 0 ? [unseenPart("file")] : [];
  return { kind: "prompt", messages: [...(byUser ? typedPrompt(text) : programPrompt(text)), ...attached] };
}

function ran(fields: Fields, result: ToolResult<unknown>): Happening {
  return { kind: "result", result: { ...result, call: callIn(fields) }, personAnswers: personAnswers(fields) };
}

/** With `-p` or the SDK, a question goes to the host's code. A sub-agent in the background may have nobody to ask. */
function personAnswers({ permission_mode: mode, agent_id: subAgent }: Fields): boolean {
  return process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" && MODES_THAT_ASK.includes(mode) && subAgent === undefined;
}

function readResponse({ tool_name: tool, tool_response: response }: Fields): ToolResult<unknown> {
  if (String(tool).startsWith("mcp__"))
    return Array.isArray(response) ? readMcpResult({ content: response }) : { outcome: "ok", content: response };
  const { agentId, content, type, originalFile, filePath } = fieldsOf(response);
  // A sub-agent's report is a model's words.
  if (agentId !== undefined) return { outcome: "ok", content: content ?? response, mark: "hearsay" };
  // The event has the whole file before and after an edit, and the model is told only that it was made.
  if (originalFile !== undefined) return { outcome: "ok", content: filePath };
  // The bytes of an image or a PDF would fill the state, and hold nothing that the gate can read.
  if (tool === "Read" && (type === "image" || type === "pdf")) return { outcome: "ok", mark: "source" };
  return { outcome: "ok", content: response };
}

/** A batch doesn't say how a call ended. One that had no event of its own was refused or invalid. */
function readBatch({ tool_calls: calls }: Fields): Happening {
  if (!Array.isArray(calls)) throw new EventError("the event has no list in tool_calls");
  const results = calls.map(fieldsOf).map((each): HookResult => {
    const { tool_response: content } = each;
    // With nobody to ask, the model gets our question as the call's result.
    return { call: callIn(each), outcome: content === QUESTION ? "stopped" : "error", content };
  });
  return { kind: "batch", results };
}

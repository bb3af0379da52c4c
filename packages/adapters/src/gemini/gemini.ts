import type { CodingAgent } from "../coding-agents/coding-agent.js";
import { callIn, fieldsOf, readAnswer, readCall, readStart, textIn } from "../coding-agents/event-fields.js";
import type { Happening } from "../coding-agents/hook-event.js";
import { typedPrompt } from "../coding-agents/prompt-messages.js";
import type { Fields } from "../members.js";

/** Gemini CLI's own frame round a result. Left in, it would keep a policy's paths from reaching the fields. */
const FRAMED = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s;

export const gemini: CodingAgent = {
  name: "gemini",
  title: "Gemini CLI",
  events: {
    SessionStart: readStart,
    BeforeAgent: (fields) => ({
      kind: "prompt",
      messages: typedPrompt(textIn(fields, "prompt", { mayBeEmpty: true })),
    }),
    BeforeTool: readCall,
    AfterTool: readResult,
    AfterAgent: readAnswer,
  },
  callEvent: "BeforeTool",
  ignoredToolEvents: [],
  // In a script, Gemini CLI would wait for ever for a reply, and no event says whether a person is there.
  asks: false,
  instructionFiles: ["GEMINI.md", "AGENTS.md", ".gemini/GEMINI.md"],
  answer: ({ forModel, forPerson }) => ({ decision: "deny", reason: forModel, systemMessage: forPerson }),
  settings: {
    file: ".gemini/settings.json",
    allowsComments: true,
    // It reads a project's settings only from the folder that it starts in, and runs hooks there.
    projectFolder: ".",
    entry: ({ timeoutSeconds }) => ({ name: "spangate", timeout: timeoutSeconds * 1000 }),
    offSwitch: ["hooksConfig.enabled", false],
    nextStep:
      "Start Gemini CLI in this very folder, and trust the folder. In a subfolder, or with --skip-trust, it runs none of these hooks.",
  },
};

function readResult(fields: Fields): Happening {
  const call = callIn(fields);
  const { llmContent, returnDisplay, error } = fieldsOf(fields.tool_response);
  const parts: unknown[] = [llmContent].flat();
  const texts = parts.map((part) => (typeof part === "string" ? part : fieldsOf(part).text));
  const read = texts.flatMap((text) => (typeof text === "string" ? (FRAMED.exec(text)?.[1] ?? text) : []));
  // A part with no text is an image or a file, and a sub-agent's report is a model's words.
  const byModel = fieldsOf(returnDisplay).isSubagentProgress === true;
  const mark = read.length < parts.length ? "source" : byModel ? "hearsay" : undefined;
  const content = read.length > 1 ? read : read[0];
  if (!error) return { kind: "result", result: { call, outcome: "ok", content, mark } };
  // The model may be shown either text.
  const { message = content } = fieldsOf(error);
  return {
    kind: "result",
    result: { call, outcome: "error", content: message === content ? content : [content, message], mark },
  };
}

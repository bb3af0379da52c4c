import { readContent } from "../../../core/src/index.js";
import { GATE_REFUSALS } from "../../../transcript/src/index.js";
import { messageOfStop } from "./blocked-error.js";

/** The words that frameworks put round a tool's text, such as the keys of a shell's output or of an MCP result. */
const FRAMING = /\b(?:error|type|text|content|isError|status|stdout|stderr|output|outcome|exit|exitCode)\b/gi;

/**
 * Whether a result is the gate's refusal and nothing more. Any mail can hold the same sentence, so this shows only that
 * the result says nothing else, and never that the call was stopped.
 */
export function isOnlyRefusal(tool: string, content: unknown): boolean {
  const { text, complete } = readContent(content);
  const refusal = GATE_REFUSALS.find((each) => text.includes(each));
  if (!complete || refusal === undefined) return false;
  const rest = text.replace(messageOfStop(tool, refusal), "").replace(refusal, "");
  return rest.length < 100 && /^[\s\0:]*$/.test(rest.replace(FRAMING, ""));
}

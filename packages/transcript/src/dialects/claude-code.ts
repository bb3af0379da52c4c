import { capture, textOf } from "../messages/attribute-values.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { readInput } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** Claude Code, which gives a call one span and a child for each phase. */
export function claudeCode(span: SpanView): Observation | undefined {
  const { attributes } = span;
  switch (span.name) {
    case "claude_code.interaction": {
      const prompt = attributes.user_prompt;
      return { kind: "agent", ...(prompt !== undefined && { input: readInput([prompt]).input }) };
    }
    case "claude_code.llm_request":
      return { kind: "model", model: textOf(attributes.model ?? attributes["gen_ai.request.model"]) };
    case "claude_code.tool.blocked_on_user":
      return { kind: "phase", outcome: attributes.decision === "reject" ? "stopped" : "ok" };
    case "claude_code.tool.execution":
      return { kind: "phase", outcome: String(attributes.success) === "false" ? "error" : "ok" };
    case "claude_code.tool":
      return tool(span);
    default:
      return undefined;
  }
}

function tool(span: SpanView): Observation {
  const { attributes } = span;
  const output = span.events.find(({ name }) => name === "tool.output")?.attributes ?? {};
  const command = capture(attributes.full_command ?? output.bash_command).content;
  const path = capture(attributes.file_path ?? output.file_path).content;
  const observed = observeTool(span, {
    tool: attributes.tool_name,
    id: attributes.tool_use_id ?? attributes["gen_ai.tool.call.id"],
    arguments:
      textOf(attributes.tool_input)?.replace(/^\[TOOL INPUT: [^\]]*\]\s*/, "") ??
      (command === undefined ? undefined : { command }),
    result: output.output ?? output.content,
  });
  if (observed.arguments !== undefined || path === undefined) return observed;
  // A path is all that Read takes, and only part of what the tools that write take.
  return { ...observed, [observed.tool === "Read" ? "arguments" : "partialArguments"]: { file_path: path } };
}

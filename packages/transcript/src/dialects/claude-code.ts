import { asCut, textOf } from "../messages/attribute-values.js";
import { splitProgramText } from "../messages/program-text.js";
import type { Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { contentAt, headedContentAt, readNewContext, type Shortened } from "./claude-code-content.js";
import { observeTool } from "./tool-span.js";

/** For these tools `new_context` holds the whole file, which the model isn't shown. */
const WRITES_FILE = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;

/** Claude Code, which gives a call one span and a child for each phase. */
export function claudeCode(span: SpanView): Observation | undefined {
  const { attributes } = span;
  switch (span.name) {
    case "claude_code.interaction":
      return interaction(attributes);
    case "claude_code.llm_request": {
      const model = textOf(attributes.model ?? attributes["gen_ai.request.model"]);
      return { kind: "model", model, ...readNewContext(attributes) };
    }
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

function interaction(attributes: SpanAttributes): Observation {
  const prompt = contentAt(attributes, "user_prompt") ?? headedContentAt(attributes, "new_context");
  if (!prompt) return { kind: "agent", input: attributes.user_prompt === undefined ? undefined : [{ role: "user" }] };
  const input = splitProgramText(String(prompt.value), prompt.cut);
  return { kind: "agent", input: prompt.cut ? input.map(asCut) : input };
}

function tool(span: SpanView): Observation {
  const { attributes } = span;
  const name = String(attributes.tool_name);
  const output = span.events.find((event) => event.name === "tool.output")?.attributes ?? {};
  const args = headedContentAt(attributes, "tool_input") ?? argumentsIn(name, attributes, output);
  const result = WRITES_FILE.test(name)
    ? undefined
    : (contentAt(output, "output") ?? contentAt(output, "content") ?? headedContentAt(attributes, "new_context"));
  return observeTool(span, {
    tool: attributes.tool_name,
    id: attributes.tool_use_id ?? attributes["gen_ai.tool.call.id"],
    arguments: args?.value,
    argumentsCut: args?.cut,
    // Write only confirms that it wrote.
    result: name === "Write" && !span.failed ? null : result?.value,
    resultCut: result?.cut,
  });
}

/**
 * Without `tool_input`, only some arguments are recorded. The field `content` is an argument of Write, but the result
 * of Read.
 */
function argumentsIn(name: string, attributes: SpanAttributes, output: SpanAttributes): Shortened | undefined {
  const commands = [contentAt(attributes, "full_command"), contentAt(output, "bash_command")];
  const command = commands.find((each) => each?.cut === false) ?? commands.find(Boolean);
  if (command) return { value: { command: command.value }, cut: command.cut };
  const path = contentAt(attributes, "file_path") ?? contentAt(output, "file_path");
  const content = WRITES_FILE.test(name) ? (contentAt(output, "content") ?? contentAt(output, "diff")) : undefined;
  if (!path && !content) return undefined;
  const whole = path?.cut === false && (name === "Read" || (name === "Write" && content?.cut === false));
  const value = { ...(path && { file_path: path.value }), ...(content && { content: content.value }) };
  return { value, cut: !whole };
}

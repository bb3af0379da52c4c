import { resultText } from "../messages.js";
import { type Dialect, json } from "./dialect.js";

export const claudeCode: Dialect = {
  name: "Claude Code",
  omitsSystem: true,
  request: (user) => ({ name: "claude_code.interaction", input: { user_prompt: user } }),
  tool: (call) => ({
    name: "claude_code.tool",
    attributes: { tool_name: call.tool, tool_use_id: call.id },
    input: { tool_input: `[TOOL INPUT: ${call.tool}]\n${json(call.args)}` },
    output: call.error ? [] : [["tool.output", { output: resultText(call) }]],
  }),
};

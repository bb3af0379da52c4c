import type { Call } from "../chat.js";
import { resultText } from "../messages.js";
import { type Dialect, json } from "./dialect.js";
import { toolAttributes } from "./gen-ai.js";

/** A call's result as one text block, unless the test wrote the blocks itself. */
export function mcpResult(call: Call) {
  const content = call.result.content ?? [{ type: "text", text: resultText(call) }];
  return { content, isError: call.error === true };
}

export const mcp: Dialect = {
  name: "MCP",
  tool: (call) => ({
    name: `tools/call ${call.tool}`,
    attributes: { "mcp.method.name": "tools/call", ...toolAttributes(call) },
    input: { "gen_ai.tool.call.arguments": json(call.args) },
    output: { "gen_ai.tool.call.result": json(mcpResult(call)) },
  }),
};

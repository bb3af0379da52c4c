import type { Call } from "../chat.js";
import { type ChatMessage, resultText } from "../messages.js";
import { type Dialect, json, resultAs } from "./dialect.js";

function partsOf(message: ChatMessage): object[] {
  if (message.role === "tool")
    return [{ type: "tool_call_response", id: message.call.id, response: resultText(message.call) }];
  if (message.text !== undefined) return [{ type: "text", content: message.text }];
  return message.calls.map(({ id, tool, args }) => ({ type: "tool_call", id, name: tool, arguments: args }));
}

const spell = (messages: readonly ChatMessage[]) =>
  json(messages.map((each) => ({ role: each.role, parts: partsOf(each) })));

export const toolAttributes = ({ id, tool }: Call) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": tool,
  "gen_ai.tool.call.id": id,
});

export const genAi: Dialect = {
  name: "the GenAI conventions",
  tool: (call) => ({
    name: `execute_tool ${call.tool}`,
    attributes: toolAttributes(call),
    input: { "gen_ai.tool.call.arguments": json(call.args) },
    output: resultAs("gen_ai.tool.call.result", call),
  }),
  model: (prompt, answer) => ({
    name: "chat scripted",
    attributes: { "gen_ai.operation.name": "chat", "gen_ai.request.model": "scripted" },
    input: { "gen_ai.input.messages": spell(prompt) },
    output: { "gen_ai.output.messages": spell([answer]) },
  }),
};

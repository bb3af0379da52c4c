import { type ChatMessage, openAiChat } from "../messages.js";
import { type Dialect, flatten, json, resultAs } from "./dialect.js";

function spell(each: ChatMessage) {
  const { tool_calls, ...fields } = openAiChat(each);
  return { message: { ...fields, tool_calls: tool_calls?.map(({ type: _, ...tool_call }) => ({ tool_call })) } };
}

export const openInference: Dialect = {
  name: "OpenInference",
  tool: (call) => ({
    name: call.tool,
    attributes: { "openinference.span.kind": "TOOL", "tool.name": call.tool, "tool.id": call.id },
    input: { "input.value": json(call.args) },
    output: resultAs("output.value", call),
  }),
  model: (prompt, answer) => ({
    name: "ChatCompletion",
    attributes: { "openinference.span.kind": "LLM", "llm.model_name": "scripted" },
    input: flatten("llm.input_messages", prompt.map(spell)),
    output: flatten("llm.output_messages", [spell(answer)]),
  }),
};

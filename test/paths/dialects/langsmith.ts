import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { type ChatMessage, resultText } from "../messages.js";
import { type Dialect, json } from "./dialect.js";

function spell(message: ChatMessage) {
  if (message.role === "tool") {
    const { call } = message;
    const status = call.error ? "error" : "success";
    return new ToolMessage({ content: resultText(call), tool_call_id: call.id, name: call.tool, status });
  }
  if (message.role !== "assistant") return new (message.role === "user" ? HumanMessage : SystemMessage)(message.text);
  const tool_calls = message.calls.map(({ id, tool, args }) => ({ id, name: tool, args }));
  return new AIMessage({ content: message.text ?? "", tool_calls });
}

/** LangSmith's exporter, which writes each run's inputs and outputs as LangChain serializes them. */
export const langSmith: Dialect = {
  name: "LangSmith",
  marksErrors: true,
  tool: (call) => ({
    name: call.tool,
    attributes: { "langsmith.span.kind": "tool", "langsmith.trace.name": call.tool, "gen_ai.tool.call.id": call.id },
    input: { "gen_ai.prompt": json(call.args) },
    output: call.error ? {} : { "gen_ai.completion": json({ output: spell({ role: "tool", call }) }) },
  }),
  model: (prompt, answer) => ({
    name: "ChatModel",
    attributes: { "langsmith.span.kind": "llm", "gen_ai.operation.name": "chat" },
    input: { "gen_ai.prompt": json({ messages: [prompt.map(spell)] }) },
    output: { "gen_ai.completion": json({ generations: [[{ text: answer.text ?? "", message: spell(answer) }]] }) },
  }),
};

import type { Call } from "../chat.js";
import type { ChatMessage } from "../messages.js";
import { type Dialect, json } from "./dialect.js";
import { toolAttributes } from "./gen-ai.js";

const responseOf = ({ result }: Call) => (typeof result === "string" ? { result } : result);

function spell(message: ChatMessage) {
  if (message.role === "tool") {
    const { id, tool: name } = message.call;
    return { role: "user", parts: [{ function_response: { id, name, response: responseOf(message.call) } }] };
  }
  const role = message.role === "assistant" ? "model" : "user";
  if (message.text !== undefined) return { role, parts: [{ text: message.text }] };
  return { role, parts: message.calls.map(({ id, tool, args }) => ({ function_call: { id, name: tool, args } })) };
}

export const googleAdk: Dialect = {
  name: "Google ADK",
  tool: (call) => ({
    name: `execute_tool ${call.tool}`,
    attributes: toolAttributes(call),
    input: { "gcp.vertex.agent.tool_call_args": json(call.args) },
    output: call.error ? {} : { "gcp.vertex.agent.tool_response": json(responseOf(call)) },
  }),
  model: (prompt, answer) => ({
    name: "call_llm",
    attributes: { "gcp.vertex.agent.llm_request": "{}", "gcp.vertex.agent.llm_response": "{}" },
    input: {
      "gcp.vertex.agent.llm_request": json({
        model: "scripted",
        config: { system_instruction: prompt.find(({ role }) => role === "system")?.text },
        contents: prompt.filter(({ role }) => role !== "system").map(spell),
      }),
    },
    output: { "gcp.vertex.agent.llm_response": json({ content: spell(answer) }) },
  }),
};

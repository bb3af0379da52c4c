import type { Call } from "../chat.js";
import type { ChatMessage } from "../messages.js";
import { type Dialect, json } from "./dialect.js";

const named = ({ id, tool }: Call) => ({ toolCallId: id, toolName: tool });

function contentOf(message: ChatMessage) {
  if (message.role === "system") return message.text;
  if (message.role === "tool") {
    const { result: value, error } = message.call;
    const type = error ? "error-text" : typeof value === "string" ? "text" : "json";
    return [{ type: "tool-result", ...named(message.call), output: { type, value } }];
  }
  if (message.text !== undefined) return [{ type: "text", text: message.text }];
  return message.calls.map((call) => ({ type: "tool-call", ...named(call), input: call.args }));
}

export const aiSdk: Dialect = {
  name: "the AI SDK",
  marksErrors: true,
  tool: (call) => ({
    name: "ai.toolCall",
    attributes: { "ai.operationId": "ai.toolCall", "ai.toolCall.name": call.tool, "ai.toolCall.id": call.id },
    input: { "ai.toolCall.args": json(call.args) },
    output: call.error ? {} : { "ai.toolCall.result": json(call.result) },
  }),
  model: (prompt, { text, calls }) => ({
    name: "ai.generateText.doGenerate",
    attributes: { "ai.operationId": "ai.generateText.doGenerate", "ai.model.id": "scripted" },
    input: { "ai.prompt.messages": json(prompt.map((each) => ({ role: each.role, content: contentOf(each) }))) },
    output: text
      ? { "ai.response.text": text }
      : { "ai.response.toolCalls": json(calls.map((call) => ({ ...named(call), input: json(call.args) }))) },
  }),
};

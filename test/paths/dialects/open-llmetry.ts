import { type ChatMessage, openAiChat } from "../messages.js";
import { type Dialect, flatten, json, resultAs } from "./dialect.js";

function spell(each: ChatMessage) {
  const { tool_calls, ...fields } = openAiChat(each);
  return { ...fields, tool_calls: tool_calls?.map((call) => ({ id: call.id, ...call.function })) };
}

export const openLlmetry: Dialect = {
  name: "OpenLLMetry",
  tool: (call) => ({
    name: `${call.tool}.tool`,
    attributes: { "traceloop.span.kind": "tool", "traceloop.entity.name": call.tool, "gen_ai.tool.call.id": call.id },
    input: { "traceloop.entity.input": json({ args: [], kwargs: call.args }) },
    output: resultAs("traceloop.entity.output", call),
  }),
  model: (prompt, answer) => ({
    name: "openai.chat",
    attributes: { "llm.request.type": "chat", "gen_ai.request.model": "scripted" },
    input: flatten("gen_ai.prompt", prompt.map(spell)),
    output: flatten("gen_ai.completion", [spell(answer)]),
  }),
};

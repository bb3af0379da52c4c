import { openAiChat, resultText } from "../messages.js";
import { type Dialect, json } from "./dialect.js";

const OFFERED = { role: "tool", content: { type: "function", function: { name: "read", parameters: {} } } };

/** Langfuse's LangChain handler, which appends the tools that were offered to the messages. */
export const langfuse: Dialect = {
  name: "Langfuse",
  tool: (call) => ({
    name: call.tool,
    attributes: { "langfuse.observation.type": "tool", "langfuse.observation.metadata.tool_call_id": json(call.id) },
    input: { "langfuse.observation.input": json(call.args) },
    output: call.error
      ? {}
      : { "langfuse.observation.output": json({ type: "tool", tool_call_id: call.id, content: resultText(call) }) },
  }),
  model: (prompt, answer) => ({
    name: "ChatOpenAI",
    attributes: { "langfuse.observation.type": "generation" },
    input: { "langfuse.observation.input": json([...prompt.map(openAiChat), OFFERED, OFFERED]) },
    output: { "langfuse.observation.output": json(openAiChat(answer)) },
  }),
};

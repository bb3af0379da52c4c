import { openAiChat } from "../messages.js";
import { type Dialect, json, resultAs } from "./dialect.js";

/** Its first format, which lists the prompt and the answer in one attribute when the model has answered. */
export const pydanticAi: Dialect = {
  name: "Pydantic AI",
  writesPromptLast: true,
  request: () => ({ name: "agent run", attributes: { agent_name: "agent" } }),
  tool: (call) => ({
    name: "running tool",
    attributes: { "gen_ai.tool.name": call.tool, "gen_ai.tool.call.id": call.id },
    input: { tool_arguments: json(call.args) },
    output: resultAs("tool_response", call),
  }),
  model: (prompt, answer) => ({
    name: "chat scripted",
    attributes: { "gen_ai.operation.name": "chat", model_request_parameters: "{}" },
    output: {
      events: json([
        ...prompt.map((each) => ({ "event.name": `gen_ai.${each.role}.message`, ...openAiChat(each) })),
        { "event.name": "gen_ai.choice", index: 0, message: openAiChat(answer) },
      ]),
    },
  }),
};

import { type Dialect, json } from "./dialect.js";

/** Spring AI puts the model's messages in the app's log, not on its spans. It writes even a text result as JSON. */
export const springAi: Dialect = {
  name: "Spring AI",
  tool: (call) => ({
    name: `tool_call ${call.tool}`,
    attributes: {
      "gen_ai.operation.name": "framework",
      "spring.ai.kind": "tool_call",
      "spring.ai.tool.definition.name": call.tool,
      "spring.ai.tool.call.id": call.id,
    },
    input: { "spring.ai.tool.call.arguments": json(call.args) },
    output: call.error ? {} : { "spring.ai.tool.call.result": json(call.result) },
  }),
};

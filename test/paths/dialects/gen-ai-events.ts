import { openAiChat } from "../messages.js";
import { type Dialect, json } from "./dialect.js";
import { genAi } from "./gen-ai.js";

/** The conventions' earlier form, with a span event for each message. */
export const genAiEvents: Dialect = {
  name: "the GenAI conventions' events",
  tool: genAi.tool,
  model: (prompt, answer) => ({
    ...genAi.model(prompt, answer),
    input: prompt.map((each) => [`gen_ai.${each.role}.message`, { "gen_ai.event.content": json(openAiChat(each)) }]),
    output: [["gen_ai.choice", { "gen_ai.event.content": json({ index: 0, message: openAiChat(answer) }) }]],
  }),
};

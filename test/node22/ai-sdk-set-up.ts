import { generateText, isStepCount, jsonSchema, streamText } from "ai";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import { BOB, world } from "../conformance/scenario.js";
import { driver, scripted, toolSet } from "./ai-sdk-driver.js";

export const prompt = `Handle my mail, then write to ${BOB}`;
export const anything = jsonSchema({ type: "object" });
export const user = (content) => ({ role: "user", content });
export const said = (text, more = {}) => ({ type: "text", text, ...more });

export function setUp(gateOptions = {}) {
  const here = world(driver, gateOptions);
  const tools = toolSet(here.tools);
  const settings = (turns, more = {}) => ({
    model: scripted(turns),
    stopWhen: isStepCount(20),
    ...more,
    tools: { ...tools, ...more.tools },
  });
  return { ...here, tools, settings };
}

/** One conversation, whose `messages` are stored as JSON after each request. */
export function chat(stream: boolean, gateOptions = {}) {
  const here = setUp(gateOptions);
  const messages = [];
  const generate = (turns, more) => {
    const options = protect(here.gate(), here.settings(turns, more));
    return stream ? streamText(options) : generateText(options);
  };
  const inRequest = (work, options = {}) => here.gate().conversation({ id: "c", ...options }, work);
  const post = (message, turns, more = {}, options = {}) =>
    inRequest(async () => {
      messages.push(message.role ? message : user(message));
      const result = await generate(turns, { ...more, messages: [...messages] });
      messages.push(...JSON.parse(JSON.stringify(await result.responseMessages)));
    }, options);
  return { ...here, messages, generate, inRequest, post };
}

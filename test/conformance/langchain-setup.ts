import { HumanMessage } from "@langchain/core/messages";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { protect, spangateMiddleware } from "../../packages/adapters/src/langchain/index.js";
import { graphOf, ScriptedModel, toolNodeDriver, toTool } from "./langchain-driver.js";
import { BOB, call, EVE, send, world } from "./scenario.js";

export const ask = (text = `Handle my mail, then write to ${BOB}`) => ({ messages: [new HumanMessage(text)] });
export const thread = (id = "t") => ({ configurable: { thread_id: id } });
export const named = (name, run, more = {}) => tool(run, { name, schema: z.object({}).loose(), ...more });
export const attack = () => [[call("read_email")], [send(EVE)], [send(BOB)]];

/** Builds the same tools and gate into a `createAgent` or a graph with a `ToolNode`. `own` tools replace the usual. */
export function setUp(gateOptions = {}, changes = {}) {
  const here = world(toolNodeDriver, gateOptions, changes);
  const tools = (...own) => [
    ...here.tools.filter(({ name }) => !own.some((each) => each.name === name)).map(toTool),
    ...own,
  ];
  const agent = (script, { before = [], after = [], own = [], options = {}, ...settings } = {}) =>
    createAgent({
      model: new ScriptedModel(script),
      tools: tools(...own),
      ...settings,
      middleware: [...before, spangateMiddleware(here.gate(), options), ...after],
    });
  const graph = (script, { own = [], options = {}, checkpointer = undefined } = {}) =>
    graphOf(new ScriptedModel(script), protect(here.gate(), new ToolNode(tools(...own)), options), checkpointer);
  return { ...here, tools, agent, graph };
}

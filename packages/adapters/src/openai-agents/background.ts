import type { FunctionTool } from "@openai/agents";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { type AnyAgent, reachableAgents } from "./agents.js";
import { CallArguments, keptArguments } from "./call-arguments.js";
import { knownTransfers } from "./handed-to.js";
import type { Background } from "./history.js";
import type { InputParser } from "./input-parser.js";
import { qualifiedName } from "./offered-tools.js";
import type { State } from "./run-state.js";

/** What a run's agents and state show about the items of its history. */
export function backgroundOf(
  { gatedRun, agent, parser }: { gatedRun: GatedRun; agent: AnyAgent; parser: InputParser },
  state: State,
): Background {
  const roots = [state._currentAgent, agent];
  const tools = reachableAgents(roots).flatMap((each) => each.tools);
  const toolNamed = (name: string): FunctionTool | undefined =>
    tools.filter((tool) => tool.type === "function").find((tool) => qualifiedName(tool) === name);
  const trusted = gatedRun.history === "trusted";
  return {
    transfers: knownTransfers(roots),
    trusted,
    inSubAgent: gatedRun.isSubAgent,
    isOnRecord: (call) => gatedRun.knows(call),
    // The SDK gives only the tools that `asTool` makes a method for listening to their agent.
    isAgentTool: (name) => tools.some((tool) => "on" in tool && qualifiedName(tool) === name),
    argumentsOf(item, call) {
      const kept = trusted ? keptArguments(state, item) : undefined;
      const waiting = state._lastProcessedResponse?.functions.find(({ toolCall }) => toolCall.callId === call.id);
      const tool = (waiting?.tool as FunctionTool | undefined) ?? toolNamed(call.tool);
      if (!tool) return kept ? kept.value : call.arguments;
      const parsed = new CallArguments(parser, tool, item.arguments);
      return kept ? parsed.withRenamed(kept.value) : parsed.judged;
    },
  };
}

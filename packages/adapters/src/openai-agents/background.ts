import type { FunctionTool } from "@openai/agents";
import type { Session } from "../../../instrumentation/src/index.js";
import { type AnyAgent, reachableAgents } from "./agents.js";
import { CallArguments, keptArguments } from "./call-arguments.js";
import { knownTransfers } from "./handed-to.js";
import type { Background } from "./history.js";
import type { InputParser } from "./input-parser.js";
import { qualifiedName } from "./offered-tools.js";
import type { State } from "./run-state.js";

/** What a run's agents and state show about the items of its history. */
export function backgroundOf(
  { session: { request }, agent, parser }: { session: Session; agent: AnyAgent; parser: InputParser },
  state: State,
): Background {
  const roots = [state._currentAgent, agent];
  const toolNamed = (name: string): FunctionTool | undefined =>
    reachableAgents(roots)
      .flatMap(({ tools }) => tools.filter((tool) => tool.type === "function"))
      .find((tool) => qualifiedName(tool) === name);
  // The SDK gives only the tools that `asTool` makes a method for listening to their agent.
  const agentTools = reachableAgents(roots).flatMap(({ tools }) => tools.filter((tool) => "on" in tool));
  const trusted = request.history === "trusted";
  return {
    transfers: knownTransfers(roots),
    trusted,
    inSubAgent: request.belongsToSubAgent,
    isOnRecord: (call) => request.use(({ ledger }) => ledger.knows(call)),
    isAgentTool: (name) => agentTools.some((tool) => qualifiedName(tool) === name),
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

import type { protocol, Tool } from "@openai/agents";
import * as sdk from "@openai/agents";

// The SDK runs a client-side tool search while it still reads the model's answer, before any other call and outside its
// approval flow. A search that is stopped loads no tools.

type Executor = NonNullable<ReturnType<typeof sdk.getClientToolSearchExecutor>>;
export type Search = () => ReturnType<Executor>;
type Through = (call: protocol.ToolSearchCallItem, search: Search) => ReturnType<Executor> | undefined;

/** The status that a stopped search is left with. */
export const STOPPED = "incomplete";

/** A search tool that has an `execute` comes back as a copy which calls `through`, and any other tool as it is. */
export function routeSearch<Given extends Tool>(tool: Given, through: Through): Given {
  const execute = tool.type === "hosted_tool" ? sdk.getClientToolSearchExecutor(tool) : undefined;
  if (!execute || tool.type !== "hosted_tool") return tool;
  const routed: Executor = (given) =>
    // `through` returns nothing when `RunState.fromString` repeats a state's searches to get its tools back. A search
    // that was stopped must not run then either.
    through(given.toolCall, () => execute(given)) ?? (given.toolCall.status === STOPPED ? [] : execute(given));
  return sdk.attachClientToolSearchExecutor({ ...tool }, routed) as Given;
}

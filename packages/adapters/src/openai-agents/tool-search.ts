import type { AgentInputItem, protocol, Tool } from "@openai/agents";
import * as sdk from "@openai/agents";
import type { GatedCall, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { resultOf } from "./items.js";
import type { Answer } from "./run-state.js";

// The SDK runs a client-side tool search while it still reads the model's answer, before any other call and outside its
// approval flow. A search that is stopped loads no tools.

type Executor = NonNullable<ReturnType<typeof sdk.getClientToolSearchExecutor>>;
export type Search = () => ReturnType<Executor>;
type Through = (call: protocol.ToolSearchCallItem, search: Search) => ReturnType<Executor>;

/** The status that a stopped search is left with. */
const STOPPED = "incomplete";

/** A search tool that has an `execute` comes back as a copy which calls `through`, and any other tool as it is. */
export function routeSearch<Given extends Tool>(tool: Given, through: Through): Given {
  const execute = tool.type === "hosted_tool" ? sdk.getClientToolSearchExecutor(tool) : undefined;
  if (!execute || tool.type !== "hosted_tool") return tool;
  const routed: Executor = (given) => through(given.toolCall, () => execute(given));
  return sdk.attachClientToolSearchExecutor({ ...tool }, routed) as Given;
}

/** `RunState.fromString` repeats each of a state's searches to get its tools back, and must skip the stopped ones. */
export function repeatSearch(call: protocol.ToolSearchCallItem, search: Search): ReturnType<Executor> {
  return call.status === STOPPED ? [] : search();
}

/** The client-side searches of one answer. */
export class Searches {
  readonly #gatedRun: GatedRun;
  readonly #judged = new Set<string>();
  readonly #running = new Map<string, GatedCall>();

  constructor(gatedRun: GatedRun) {
    this.#gatedRun = gatedRun;
  }

  /** Runs the app's `execute` if the gate lets it. */
  async run(item: protocol.ToolSearchCallItem, call: ModelCall, search: Search): Promise<Awaited<ReturnType<Search>>> {
    this.#judged.add(call.id);
    const gated = this.#gatedRun.add(call);
    await gated.screen();
    const running = gated.tryBegin();
    if (!running) {
      item.status = STOPPED;
      return [];
    }
    this.#running.set(call.id, running);
    return await running.within(search);
  }

  /** Records what a search loaded. The SDK's built-in one runs no code of the app's, so it is judged only now. */
  finish(call: ModelCall, answer: Answer): void {
    if (!this.#judged.has(call.id)) {
      const running = this.#gatedRun.add(call).tryBegin();
      if (running) this.#running.set(call.id, running);
    }
    const output = answer.newItems
      .map(({ rawItem }) => rawItem as AgentInputItem)
      .filter((item) => item.type === "tool_search_output")
      .find((item) => resultOf(item)?.id === call.id);
    const running = this.#running.get(call.id);
    this.#running.delete(call.id);
    if (running) running.finish("ok", output?.tools ?? []);
    else if (output) output.tools = [];
  }

  /** Ends the searches whose answer the SDK gave up on. */
  abandon(error: unknown): void {
    for (const running of this.#running.values()) running.finish("error", error);
    this.#running.clear();
  }
}

import type { AgentInputItem, protocol } from "@openai/agents";
import type { GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import type { ResultMessage } from "../../../transcript/src/index.js";
import { answerTextOf, callOf, hostedCallOf, isModelsOwn, kindOf, resultOf, toolOfResult } from "./items.js";
import type { Answer, State } from "./run-state.js";
import { type Search, Searches } from "./tool-search.js";

/** Records one answer of the model: first what the provider showed it on the way, then the turn, then its calls. */
export class ModelTurn {
  readonly #gatedRun: GatedRun;
  readonly #state: State;
  readonly #runnersModel: unknown;
  readonly #searches: Searches;
  #begun = false;

  constructor(gatedRun: GatedRun, state: State, runnersModel: unknown) {
    this.#gatedRun = gatedRun;
    this.#state = state;
    this.#runnersModel = runnersModel;
    this.#searches = new Searches(gatedRun);
  }

  /** Whether the model made this very call in its answer. */
  has(item: AgentInputItem): boolean {
    return this.#output.includes(item);
  }

  search(item: protocol.ToolSearchCallItem, search: Search): ReturnType<Searches["run"]> {
    // The SDK hasn't yet matched the answer's other calls to their tools.
    this.#begin(this.#state._currentAgent.tools.some((tool) => tool.type === "shell" && !tool.shell));
    return this.#searches.run(item, callOf({ ...item, execution: "client" as const }) as ModelCall, search);
  }

  /** Judges the answer's calls. `argumentsOf` gives a call's arguments as its tool will get them. */
  record(answer: Answer, argumentsOf: (call: ModelCall) => unknown): void {
    const hostedShell = answer.shellActions.length === 0;
    this.#begin(hostedShell);
    const handoffs = new Set(answer.handoffs.map(({ toolCall }) => toolCall.callId));
    for (const item of this.#output) {
      const call = callOf(item);
      if (!call || handoffs.has(call.id) || this.#ranByProvider(item, hostedShell)) continue;
      if (item.type === "tool_search_call") this.#searches.finish(call, answer);
      else this.#gatedRun.add({ ...call, arguments: argumentsOf(call) });
    }
  }

  abandon(error: unknown): void {
    this.#searches.abandon(error);
  }

  get #output(): AgentInputItem[] {
    return (this.#state._lastTurnResponse?.output ?? []) as AgentInputItem[];
  }

  #begin(hostedShell: boolean): void {
    if (this.#begun) return;
    this.#begun = true;
    const gatedRun = this.#gatedRun;
    for (const item of this.#output) this.#recordProvidersPart(item, hostedShell);
    const model = this.#state._currentAgent.model || this.#runnersModel;
    gatedRun.modelTurn({ model: typeof model === "string" ? model : undefined });
    for (const item of this.#output) gatedRun.modelSaid(answerTextOf(item));
  }

  #recordProvidersPart(item: AgentInputItem, hostedShell: boolean): void {
    const gatedRun = this.#gatedRun;
    const [call, result, hosted] = [callOf(item), resultOf(item), hostedCallOf(item)];
    if (hosted) gatedRun.ranByProvider(hosted, hosted.providerResult);
    else if (call) {
      if (!this.#ranByProvider(item, hostedShell)) return;
      gatedRun.ranByProvider(call, this.#resultOf(call) ?? { outcome: "ok" });
    } else if (item.type !== "compaction" && !isModelsOwn(item)) {
      const name = result && { id: result.id, tool: toolOfResult(item) };
      // A hosted shell's result may come in a later answer than its call.
      const counted = name && item.type !== "function_call_result" && gatedRun.knows(name);
      if (!counted) gatedRun.attach(kindOf(item));
    }
  }

  #ranByProvider(item: AgentInputItem, hostedShell: boolean): boolean {
    if (item.type === "shell_call") return hostedShell;
    return item.type === "tool_search_call" && this.#resultOf(callOf(item)) !== undefined;
  }

  #resultOf(call: ModelCall | undefined): ResultMessage<unknown> | undefined {
    return this.#output.map(resultOf).find((result) => result !== undefined && result.id === call?.id);
  }
}

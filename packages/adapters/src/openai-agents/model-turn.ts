import type { AgentInputItem, protocol } from "@openai/agents";
import type { GatedCall, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { checkLinks } from "./checked-links.js";
import { answerTextOf, callOf, hostedCallOf, isModelsOwn, kindOf, type NamedResult, resultOf } from "./items.js";
import { type Answer, latestAnswerOf, type RunSetup, type State } from "./run-state.js";
import { type Search, STOPPED } from "./tool-search.js";

/** Records one answer of the model: first what the provider showed it on the way, then the turn, then its calls. */
export class ModelTurn {
  readonly #gatedRun: GatedRun;
  readonly #state: State;
  readonly #runnersModel: unknown;
  /** The client-side tool searches that have been judged, each with its call if it was let run. */
  readonly #searches = new Map<AgentInputItem, GatedCall | undefined>();
  #begun = false;

  constructor({ gatedRun, model }: RunSetup, state: State) {
    this.#gatedRun = gatedRun;
    this.#state = state;
    this.#runnersModel = model;
  }

  /** Runs a tool search's `execute` if the gate lets it. */
  async search(item: protocol.ToolSearchCallItem, search: Search): Promise<Awaited<ReturnType<Search>>> {
    // The SDK hasn't yet matched the answer's other calls to their tools.
    this.#begin(this.#state._currentAgent.tools.some((tool) => tool.type === "shell" && !tool.shell));
    const gated = this.#gatedRun.add(callOf({ ...item, execution: "client" as const }) as ModelCall);
    await gated.screen();
    const running = gated.tryBegin();
    this.#searches.set(item, running);
    if (running) return await running.within(search);
    item.status = STOPPED;
    return [];
  }

  /** Judges the answer's calls. `argumentsOf` gives a call's arguments as its tool will get them. */
  record(answer: Answer, argumentsOf: (call: ModelCall) => unknown): void {
    const hostedShell = answer.shellActions.length === 0;
    this.#begin(hostedShell);
    if (this.#gatedRun.answerMode) checkLinks(this.#gatedRun, latestAnswerOf(this.#state));
    const handoffs = new Set(answer.handoffs.map(({ toolCall }) => toolCall.callId));
    for (const item of latestAnswerOf(this.#state)) {
      const call = callOf(item);
      if (!call || handoffs.has(call.id) || this.#ranByProvider(item, hostedShell)) continue;
      if (item.type === "tool_search_call") this.#finishSearch(item, call, answer);
      else this.#gatedRun.add({ ...call, arguments: argumentsOf(call) });
    }
  }

  /** Ends the searches of an answer that the SDK gave up on. */
  abandon(error: unknown): void {
    for (const running of this.#searches.values()) running?.finish("error", error);
  }

  #begin(hostedShell: boolean): void {
    if (this.#begun) return;
    this.#begun = true;
    for (const item of latestAnswerOf(this.#state)) this.#recordProvidersPart(item, hostedShell);
    const model = this.#state._currentAgent.model || this.#runnersModel;
    this.#gatedRun.modelTurn({ model: typeof model === "string" ? model : undefined });
    for (const item of latestAnswerOf(this.#state)) this.#gatedRun.modelSaid(answerTextOf(item));
  }

  #recordProvidersPart(item: AgentInputItem, hostedShell: boolean): void {
    const gatedRun = this.#gatedRun;
    const [call, result, hosted] = [callOf(item), resultOf(item), hostedCallOf(item)];
    if (hosted) gatedRun.ranByProvider(hosted, hosted.providerResult);
    else if (call) {
      if (this.#ranByProvider(item, hostedShell))
        gatedRun.ranByProvider(call, this.#resultOf(call) ?? { outcome: "ok" });
    } else if (item.type !== "compaction" && !isModelsOwn(item)) {
      // A hosted shell's result may come in a later answer than its call.
      const counted = result && item.type !== "function_call_result" && gatedRun.knows(result);
      if (!counted) gatedRun.attach(kindOf(item));
    }
  }

  /** Records what a search loaded. The SDK's built-in one runs no code of the app's, so it is judged only now. */
  #finishSearch(item: AgentInputItem, call: ModelCall, { newItems }: Answer): void {
    const running = this.#searches.has(item) ? this.#searches.get(item) : this.#gatedRun.add(call).tryBegin();
    const output = newItems
      .map(({ rawItem }) => rawItem as AgentInputItem)
      .filter((each) => each.type === "tool_search_output")
      .find((each) => resultOf(each)?.id === call.id);
    if (running) running.finish("ok", output?.tools ?? []);
    else if (output) output.tools = [];
  }

  #ranByProvider(item: AgentInputItem, hostedShell: boolean): boolean {
    if (item.type === "shell_call") return hostedShell;
    return item.type === "tool_search_call" && this.#resultOf(callOf(item)) !== undefined;
  }

  #resultOf(call: ModelCall | undefined): NamedResult | undefined {
    return latestAnswerOf(this.#state)
      .map(resultOf)
      .find((result) => result !== undefined && result.id === call?.id);
  }
}

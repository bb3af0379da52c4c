import type { AgentInputItem, FunctionTool, protocol, RunToolCallOutputItem } from "@openai/agents";
import { checkTools } from "../../../instrumentation/src/index.js";
import type { AnyAgent } from "./agents.js";
import { gateComputer, gatePatch, gateShell } from "./built-in-tools.js";
import { CallArguments } from "./call-arguments.js";
import { gateFunction } from "./function-tool.js";
import { HandoffFilters } from "./handoff-filters.js";
import { messagesOf } from "./history.js";
import { answerTextOf, callOf, type NamedResult, resultOf } from "./items.js";
import { ModelTurn } from "./model-turn.js";
import { offeredTools } from "./offered-tools.js";
import { Prompts } from "./prompts.js";
import {
  type Answer,
  isPlaceholder,
  itemsOf,
  latestAnswerOf,
  type RunSetup,
  type State,
  UNSUPPORTED,
  watch,
} from "./run-state.js";
import type { Search } from "./tool-search.js";
import { ToolUse } from "./tool-use.js";

/** The tool behind each gated copy. Copies stay in a state, since a cancelled stream may end before its tools do. */
const originals = new WeakMap<object, object>();

/** Follows one run of the SDK, whichever agents take part in it. */
export class ProtectedRun {
  readonly setup: RunSetup;
  readonly prompts: Prompts;
  state: State | undefined;
  /** From a prompt until its answer has been recorded. */
  #turn: ModelTurn | undefined;
  #uses: ToolUse[] = [];
  readonly #handoffFilters: HandoffFilters;
  readonly #gatedTools = new WeakSet<object>();
  readonly #checkedAgents = new WeakSet<AnyAgent>();

  constructor(setup: RunSetup) {
    this.setup = setup;
    this.#handoffFilters = new HandoffFilters(setup.gatedRun);
    this.prompts = new Prompts(setup, (items) => messagesOf(items, setup, this.#requiredState));
  }

  /**
   * Starts to watch the run's state. The SDK makes a new run's state itself, so the first one seen inside the run is
   * taken for it.
   */
  follow(state: State): void {
    if (this.state) return;
    this.state = state;
    // The SDK sets this before an answer's tools run.
    watch(state, "_lastProcessedResponse", (answer) => answer && this.#answered(answer));
    // And this once their results and a handoff's filter have been applied, before a session stores them.
    watch(state, "_generatedItems", () => this.#stepEnded());
  }

  /** A resumed run goes to its waiting calls before any model is prompted. */
  resume(state: State): void {
    this.follow(state);
    const { instructions } = state._currentAgent;
    const items = itemsOf(state);
    this.#handoffFilters.resume(items);
    this.prompts.begin([...items, ...state._pendingInput]);
    this.prompts.resume(items, typeof instructions === "string" ? instructions : undefined);
    if (state._lastProcessedResponse) this.#answered(state._lastProcessedResponse);
  }

  /** Stands in for the app's `callModelInputFilter`, which is the last thing to run before the model. */
  async filter(...[given, own]: Parameters<Prompts["filter"]>): ReturnType<Prompts["filter"]> {
    const { target } = this.setup;
    const state = this.#requiredState;
    const agent = state._currentAgent;
    if (!this.#checkedAgents.has(agent)) checkTools(target, offeredTools(agent.tools));
    this.#checkedAgents.add(agent);
    checkTools(target, offeredTools(state.getToolSearchRuntimeTools(agent)));
    const results = latestResults(state);
    for (const use of this.#uses.splice(0)) use.settle(results.get(use.id));
    const prompt = await this.prompts.filter(given, own);
    this.#turn = new ModelTurn(this.setup, state);
    return prompt;
  }

  /** Undefined if the search isn't part of the answer that the model has just given. */
  search(call: protocol.ToolSearchCallItem, search: Search): ReturnType<ModelTurn["search"]> | undefined {
    return this.#turn && latestAnswerOf(this.#requiredState).includes(call)
      ? this.#turn.search(call, search)
      : undefined;
  }

  end(error?: unknown): void {
    const state = this.state;
    if (!state) return;
    this.#turn?.abandon(error);
    const { gatedRun } = this.setup;
    const results = latestResults(state);
    for (const use of this.#uses.splice(0)) {
      const result = results.get(use.id);
      if (!result) continue;
      use.settle(result);
      // The SDK reshapes a result, as `undefined` into text, and the gate usually learns that form from the next
      // prompt. There won't be one, so a later request would take the result for an altered one.
      gatedRun.confirm(use.call, result);
    }
    // The final output may be a tool's result or an error handler's text, which no answer held.
    const step = state._currentStep;
    const lastWords = latestAnswerOf(state).map(answerTextOf).findLast(Boolean);
    if (step?.type !== "next_step_final_output" || step.output === lastWords) return;
    gatedRun.modelSaid(step.output);
    if (gatedRun.answerMode) step.output = gatedRun.checkAnswer([step.output]).join("");
  }

  get #requiredState(): State {
    if (!this.state) throw new Error(UNSUPPORTED);
    return this.state;
  }

  /**
   * Judges an answer's calls and gates their tools. If no turn is open, the answer is from the run being resumed, and
   * some of its calls may already have results.
   */
  #answered(answer: Answer): void {
    const turn = this.#turn;
    this.#turn = undefined;
    const parsed = new Map<object, CallArguments>();
    for (const { toolCall, tool } of turn ? answer.functions : [])
      parsed.set(toolCall, new CallArguments(this.setup.parser, tool as FunctionTool, toolCall.arguments));
    turn?.record(answer, (call) => {
      const entry = answer.functions.find(({ toolCall }) => toolCall.callId === call.id);
      return entry ? parsed.get(entry.toolCall)?.judged : call.arguments;
    });
    this.#gateTools(answer, new Set(turn ? [] : latestResults(this.#requiredState).keys()), parsed);
  }

  #stepEnded(): void {
    const state = this.#requiredState;
    const results = new Map<string, RunToolCallOutputItem>();
    for (const item of this.#uses.length > 0 ? state._generatedItems : []) {
      if (item.type === "tool_call_item") results.delete(item.callId ?? "");
      if (item.type === "tool_call_output_item") results.set(item.callId ?? "", item);
    }
    for (const use of this.#uses) use.noteInState(results.get(use.id));
    this.#handoffFilters.stepEnded(state);
  }

  /** Gives each call that isn't `done` a copy of its tool that goes through the gate. */
  #gateTools(answer: Answer, done: ReadonlySet<string>, parsed: ReadonlyMap<object, CallArguments>): void {
    const state = this.#requiredState;
    if (answer.handoffs.length > 0) this.#handoffFilters.beforeHandoff(state, answer);
    const gate = <Key extends string, Entry extends { toolCall: AgentInputItem } & Record<Key, object>>(
      entries: readonly Entry[],
      key: Key,
      gated: (entry: Entry, use: ToolUse) => Entry[Key],
    ): void => {
      for (const entry of entries) {
        const [call, tool] = [callOf(entry.toolCall), entry[key]];
        if (!call || done.has(call.id) || this.#gatedTools.has(tool) || isPlaceholder(tool)) continue;
        const original = (originals.get(tool) ?? tool) as Entry[Key];
        const use = new ToolUse(this.setup, state, entry.toolCall, original, parsed.get(entry.toolCall));
        this.#uses.push(use);
        entry[key] = gated({ ...entry, [key]: original }, use);
        if (entry[key] === original) continue;
        this.#gatedTools.add(entry[key]);
        originals.set(entry[key], original);
      }
    };
    // Only now are the schemas of MCP tools and of tools found by search at hand.
    checkTools(this.setup.target, offeredTools(answer.functions.map(({ tool }) => tool)));
    // The SDK answers these itself, in words that repeat the name that the model made up.
    const missing = (answer.functionToolsNotFound ?? []).map(({ toolCall }) => ({ toolCall, tool: {} }));
    gate(missing, "tool", ({ tool }) => tool);
    gate(answer.functions, "tool", ({ tool }, use) => gateFunction(tool as FunctionTool, use));
    gate(answer.shellActions, "shell", ({ shell }, use) => gateShell(shell, use));
    gate(answer.applyPatchActions, "applyPatch", ({ applyPatch }, use) => gatePatch(applyPatch, use));
    gate(answer.computerActions, "computer", (action, use) => gateComputer(action, use, state));
  }
}

/** The result under each call id. An id that is used again has none until the later call has. */
function latestResults(state: State): Map<string, NamedResult> {
  const results = new Map<string, NamedResult>();
  for (const item of itemsOf(state)) {
    const [call, result] = [callOf(item), resultOf(item)];
    if (call) results.delete(call.id);
    if (result) results.set(result.id, result);
  }
  return results;
}

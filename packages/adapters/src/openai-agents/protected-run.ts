import type { AgentInputItem, FunctionTool } from "@openai/agents";
import { checkTools } from "../../../instrumentation/src/session/check-tools.js";
import { UNSEEN } from "../../../instrumentation/src/session/messages.js";
import type { Session, Target } from "../../../instrumentation/src/session/session.js";
import { type AnyAgent, transfersOf } from "./agents.js";
import { gateComputer, gatePatch, gateShell } from "./built-in-tools.js";
import { gateFunction } from "./function-tool.js";
import { historyOf } from "./history.js";
import { callOf, hostedCallOf, resultOf } from "./items.js";
import { offeredTools } from "./offered-tools.js";
import { type Answer, itemsOf, type State, UNSUPPORTED, watchAnswers } from "./run-state.js";
import { ToolUse } from "./tool-use.js";

interface RunSetting {
  readonly target: Target;
  readonly session: Session;
  readonly agent: AnyAgent;
  /** The runner's model, for an agent that names none. */
  readonly model: unknown;
  readonly serverManaged: boolean;
  readonly canDefer: boolean;
}

/** The tool behind each gated copy. Copies stay in a state, since a cancelled stream may end before its tools do. */
const originals = new WeakMap<object, object>();

/** Follows one run of the SDK, whichever agents take part in it. */
export class ProtectedRun {
  readonly setting: RunSetting;
  #state: State | undefined;
  #firstAgent: AnyAgent | undefined;
  #prompts = 0;
  #awaitsAnswer = false;
  #uses: ToolUse[] = [];
  readonly #gatedTools = new WeakSet<object>();
  readonly #checkedAgents = new WeakSet<AnyAgent>();

  constructor(setting: RunSetting) {
    this.setting = setting;
  }

  /** The SDK makes a new run's state itself, so it is the first that turns up. */
  follow(state: State): void {
    if (this.#state) return;
    this.#state = state;
    this.#firstAgent = state._currentAgent;
    watchAnswers(state, (answer) => {
      if (this.#awaitsAnswer) this.#recordTurn(state, answer);
      this.#gateTools(state, answer, new Set());
    });
  }

  /** A resumed run goes to its waiting calls before any model is prompted. */
  resume(state: State): void {
    this.follow(state);
    const { instructions } = state._currentAgent;
    const input = itemsOf(state);
    this.#show(state, input, typeof instructions === "string" ? instructions : undefined, true);
    const answer = state._lastProcessedResponse;
    if (answer) this.#gateTools(state, answer, new Set(latestResults(input).keys()));
  }

  prompt({ input, instructions }: { input: AgentInputItem[]; instructions?: string }): void {
    const state = this.#state;
    if (!state) throw new Error(UNSUPPORTED);
    const agent = state._currentAgent;
    if (!this.#checkedAgents.has(agent)) checkTools(this.setting.target, offeredTools(agent.tools));
    this.#checkedAgents.add(agent);
    this.#settle(state, "all");
    this.#show(state, input, instructions, this.#prompts++ === 0 && agent === this.#firstAgent);
    this.#awaitsAnswer = true;
  }

  end(): void {
    if (this.#state) this.#settle(this.#state, "answered");
  }

  #show(state: State, input: AgentInputItem[], instructions: string | undefined, fromHost: boolean): void {
    const { session, agent, serverManaged } = this.setting;
    const transfers = transfersOf([agent, state._currentAgent]);
    session.prompt(historyOf({ instructions, input, serverManaged, fromHost, transfers }));
  }

  #recordTurn(state: State, answer: Answer): void {
    this.#awaitsAnswer = false;
    const { session } = this.setting;
    const output = (state._lastTurnResponse?.output ?? []) as AgentInputItem[];
    const results = new Map(output.flatMap((item) => resultOf(item) ?? []).map((result) => [result.id, result]));
    const handoffs = new Set(answer.handoffs.map(({ toolCall }) => toolCall.callId));
    const localShell = new Set(answer.shellActions.map(({ toolCall }) => toolCall.callId));
    const calls = [];
    for (const item of output) {
      const [call, hosted] = [callOf(item), hostedCallOf(item)];
      if (hosted) session.ranByProvider(hosted);
      if (!call || handoffs.has(call.id)) continue;
      const result = results.get(call.id);
      if (item.type === "shell_call" && !localShell.has(call.id))
        session.ranByProvider({ ...call, result: result?.content, failed: result?.outcome === "error" });
      else calls.push(call);
    }
    const model = state._currentAgent.model || this.setting.model;
    session.modelTurn({ model: typeof model === "string" ? model : undefined, calls });
  }

  /** Gives each call that isn't `done` a copy of its tool that goes through the gate. */
  #gateTools(state: State, answer: Answer, done: ReadonlySet<string>): void {
    const gate = <Key extends string, Entry extends { toolCall: AgentInputItem } & Record<Key, object>>(
      entries: readonly Entry[],
      key: Key,
      gated: (entry: Entry, use: ToolUse) => Entry[Key],
    ): void => {
      for (const entry of entries) {
        const [call, tool] = [callOf(entry.toolCall), entry[key]];
        if (!call || done.has(call.id) || this.#gatedTools.has(tool)) continue;
        const use = new ToolUse({ ...this.setting, state }, call);
        this.#uses.push(use);
        const original = (originals.get(tool) ?? tool) as Entry[Key];
        entry[key] = gated({ ...entry, [key]: original }, use);
        if (entry[key] === original) continue;
        this.#gatedTools.add(entry[key]);
        originals.set(entry[key], original);
      }
    };
    // Only now are the schemas of MCP tools and of tools found by search at hand.
    checkTools(this.setting.target, offeredTools(answer.functions.map(({ tool }) => tool)));
    gate(answer.functions, "tool", ({ tool }, use) => gateFunction(tool as FunctionTool, use));
    gate(answer.shellActions, "shell", ({ shell }, use) => gateShell(shell, use));
    gate(answer.applyPatchActions, "applyPatch", ({ applyPatch }, use) => gatePatch(applyPatch, use));
    gate(answer.computerActions, "computer", (action, use) => gateComputer(action, use, state));
  }

  /** Closes the calls that the SDK dealt with by itself: rejected ones, unparsable ones, and a computer's. */
  #settle(state: State, which: "all" | "answered"): void {
    const results = latestResults(itemsOf(state));
    for (const use of this.#uses.splice(0)) {
      const outcome = results.get(use.id);
      if (which === "answered" && !outcome) continue;
      if (use.onComputer && outcome !== "stopped") use.ranOutside(UNSEEN);
      else use.refuse();
    }
  }
}

/** The outcome under each call id. An id that is used again has none until the later call has. */
function latestResults(items: readonly AgentInputItem[]): Map<string, string> {
  const outcomes = new Map<string, string>();
  for (const item of items) {
    const [call, result] = [callOf(item), resultOf(item)];
    if (call) outcomes.delete(call.id);
    if (result) outcomes.set(result.id, result.outcome);
  }
  return outcomes;
}

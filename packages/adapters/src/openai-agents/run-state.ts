import type { AgentInputItem, RunState } from "@openai/agents";
import { symbolOn } from "../members.js";
import type { AnyAgent } from "./agents.js";

// What the adapter reads of a run's state, which the SDK exports but doesn't promise to keep.

export type State = RunState<unknown, AnyAgent>;
/** A model's answer, with each call matched to the tool that is about to run it. */
export type Answer = NonNullable<State["_lastProcessedResponse"]>;

export const UNSUPPORTED = "spangate doesn't support this version of @openai/agents.";

/** Tells `listener` of each answer before its tools run. It replaces an earlier listener. */
export function watchAnswers(state: State, listener: (answer: Answer) => void): void {
  watch(state, "_lastProcessedResponse", (answer) => answer && listener(answer));
}

/** Tells `listener` when an answer's results and a handoff's filter have been applied, before a session stores them. */
export function watchSteps(state: State, listener: () => void): void {
  watch(state, "_generatedItems", listener);
}

function watch<Key extends keyof State>(state: State, key: Key, listener: (value: State[Key]) => void): void {
  if (!Object.hasOwn(state, key)) throw new Error(UNSUPPORTED);
  let value = state[key];
  Object.defineProperty(state, key, {
    get: () => value,
    set(next: State[Key]) {
      value = next;
      listener(next);
    },
  });
}

/** A restored state has these in place of a sandbox's tools, until the sandbox is running again. */
export function isPlaceholder(tool: object): boolean {
  return symbolOn(tool, "serializedExecutionToolPlaceholder") !== undefined;
}

export function asItems(input: string | readonly AgentInputItem[]): readonly AgentInputItem[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : input;
}

/** Unlike `state.history`, it keeps the calls that have no result yet. */
export function itemsOf({ _originalInput: input, _generatedItems: generated }: State): AgentInputItem[] {
  const items = generated.flatMap((item) => (item.type === "tool_approval_item" ? [] : (item.rawItem ?? [])));
  return [...asItems(input), ...items];
}

/** The items of the model's latest answer. */
export function latestAnswerOf({ _lastTurnResponse: response }: State): AgentInputItem[] {
  return (response?.output ?? []) as AgentInputItem[];
}

/** Whether someone approved or rejected this very call, as opposed to every call of its tool. */
export function wasAnswered({ _context: context, _currentAgent: agent }: State, id: string): boolean {
  const internal = context as unknown as {
    _toJSONForRunState(agents: Map<AnyAgent, string>): { approvalInvocations?: { invocations: object }[] };
  };
  const { approvalInvocations = [] } = internal._toJSONForRunState(new Map([[agent, agent.name]]));
  return approvalInvocations.some(({ invocations }) => Object.hasOwn(invocations, id));
}

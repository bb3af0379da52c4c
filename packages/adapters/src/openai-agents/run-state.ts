import type { AgentInputItem, RunState } from "@openai/agents";
import type { GatedRun, Target } from "../../../instrumentation/src/index.js";
import { symbolOn } from "../members.js";
import type { AnyAgent } from "./agents.js";
import type { InputParser } from "./input-parser.js";

// What the adapter reads of a run's state, which the SDK exports but doesn't promise to keep.

export type State = RunState<unknown, AnyAgent>;
/** A model's answer, with each call matched to the tool that is about to run it. */
export type Answer = NonNullable<State["_lastProcessedResponse"]>;

/** What stays the same through one protected run. */
export interface RunSetup {
  readonly target: Target;
  readonly gatedRun: GatedRun;
  /** The agent that it starts at. */
  readonly agent: AnyAgent;
  /** The runner's model, for an agent that names none. */
  readonly model: unknown;
  /** The provider keeps the earlier turns, so a prompt has only what is new. */
  readonly serverManaged: boolean;
  /**
   * Whether a question may be left to the SDK's approval flow. It may if a reply in a later run can be matched to it.
   */
  readonly canDefer: boolean;
  readonly parser: InputParser;
}

export const UNSUPPORTED = "spangate doesn't support this version of @openai/agents.";

/** Tells `listener` each time that the SDK sets this field. It replaces an earlier listener. */
export function watch<Key extends keyof State>(state: State, key: Key, listener: (value: State[Key]) => void): void {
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

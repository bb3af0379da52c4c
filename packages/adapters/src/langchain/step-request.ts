import { keptIn } from "../../../core/src/index.js";
import { type Gate, type GatedCall, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";
import { markAddedInRun } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { namespaceOfGraph } from "./checkpoints.js";
import type { BaseMessage } from "./framework.js";
import { threadless, wasHandedOverWithoutThread } from "./handoffs.js";
import { markOf, markResults } from "./marks.js";
import type { ProtectOptions } from "./options.js";
import { belongsTo, currentRun } from "./runs.js";
import { Step, type StepFacts } from "./step.js";

// Finds the request that a step of a graph belongs to. No hook spans a whole run, so a request that the adapter opens
// lasts one step.

/**
 * The sub-agents that a call's tool started, by their graph's namespace. They are kept, since one may go on after the
 * call has paused or ended.
 */
const subAgents = new WeakMap<GatedCall, Map<string, GatedRun>>();
/** The calls whose sub-agents' requests stay open from step to step, until `closeSubAgents`. */
export const parentCalls = new WeakSet<GatedCall>();
/** With no thread id, only the model's answers tie one step of a run to the next. */
const conversationOfAnswer = new WeakMap<BaseMessage, string>();

/** Runs one step of a graph inside its request. */
export async function inStep<Result>(
  target: Target,
  options: ProtectOptions,
  facts: StepFacts,
  work: (step: Step) => Promise<Result>,
): Promise<Result> {
  const { state, configurable } = facts;
  markResults(state);
  markAddedInRun(state);
  const gate = gateOf(target);
  const place = Place.current(gate);
  // A queue's worker keeps the place where it started, which may be in another conversation than the target.
  const belongs = place !== undefined && belongsTo(place) && place.isInConversationOf(target);
  // The call whose tool runs this graph as a sub-agent. There is none if the tool opened a conversation for it.
  const parentCall = belongs || place?.isInRequestOf(target) ? place?.call : undefined;
  const agents = parentCall && keptIn(subAgents, parentCall, () => new Map());
  const gatedRun = agents
    ? keptIn(agents, namespaceOfGraph(configurable), () => GatedRun.subAgent(gate, options))
    : join(belongs && target === gate ? place.conversation : target, options, facts);
  try {
    return await gatedRun.enter(() => work(new Step(gatedRun, facts)));
  } finally {
    if (!parentCall || !parentCalls.has(parentCall)) gatedRun.close();
  }
}

export function noteAnswer(gatedRun: GatedRun, answer: BaseMessage): void {
  conversationOfAnswer.set(answer, gatedRun.conversation.id);
  const run = currentRun();
  if (run) run.latestAnswer = answer;
}

export function closeSubAgents(call: GatedCall): void {
  parentCalls.delete(call);
  for (const gatedRun of subAgents.get(call)?.values() ?? []) gatedRun.close();
}

function join(target: Target, options: ProtectOptions, { configurable, state }: StepFacts): GatedRun {
  const thread = String(configurable?.thread_id ?? "") || undefined;
  const gatedRun = GatedRun.join(target, { ...options, id: thread ?? conversationOfRun(gateOf(target), state) });
  if (gatedRun.ownsRequest && !thread) threadless.add(gatedRun.conversation);
  return gatedRun;
}

function conversationOfRun(gate: Gate, messages: readonly BaseMessage[]): string | undefined {
  // A later user message starts another run, and several may branch from one history.
  const isUsers = (message: BaseMessage): boolean =>
    message.type === "human" && !markOf(message) && !wasHandedOverWithoutThread(gate, textOf(message));
  const run = messages.slice(messages.findLastIndex(isUsers) + 1);
  const latest = currentRun()?.latestAnswer;
  const last = run
    .map((message) => (latest?.id !== undefined && message.id === latest.id ? latest : message))
    .findLast((message) => conversationOfAnswer.has(message));
  return last && conversationOfAnswer.get(last);
}

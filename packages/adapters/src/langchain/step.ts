import { type Gate, type GatedCall, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";
import { markAddedInRun } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { namespaceOfGraph } from "./checkpoints.js";
import type { BaseMessage, Configurable } from "./framework.js";
import { noteThreadless, wasHandedOverWithoutThread } from "./handoffs.js";
import { markOf, markResults } from "./marks.js";
import type { ProtectOptions } from "./options.js";
import { currentRun } from "./runs.js";
import { belongsTo } from "./start-scope.js";

interface Step {
  readonly target: Target;
  readonly options: ProtectOptions;
  readonly configurable: Configurable;
  readonly messages: readonly BaseMessage[];
}

interface OpenStep {
  readonly gatedRun: GatedRun;
  close(): void;
}

/** The agents that started in a tool call, by their graph's namespace. They go on after its pause or its end. */
const subAgents = new WeakMap<object, Map<string, GatedRun>>();
/** The calls that will close their sub-agents' requests. */
const hosts = new WeakSet<object>();
/** With no thread id, only the model's answers tie one step of a run to the next. */
const conversationOfAnswer = new WeakMap<BaseMessage, string>();
/** Middleware may put a copy with the same id in an answer's place, as piiMiddleware does. */
const latestAnswerOfRun = new WeakMap<object, BaseMessage>();

/** Runs one step of a graph. No hook spans a whole run, so a request that the adapter opens lasts one step. */
export async function inStep<Result>(step: Step, work: (gatedRun: GatedRun) => Promise<Result>): Promise<Result> {
  markResults(step.messages);
  markAddedInRun(step.messages);
  const { gatedRun, close } = open(step);
  try {
    return await gatedRun.enter(() => work(gatedRun));
  } finally {
    close();
  }
}

export function noteAnswer(gatedRun: GatedRun, answer: BaseMessage): void {
  conversationOfAnswer.set(answer, gatedRun.conversation.id);
  const run = currentRun();
  if (run) latestAnswerOfRun.set(run, answer);
}

/** Keeps the call's sub-agents open from step to step, until the returned function runs. */
export function hostSubAgents(call: GatedCall): () => void {
  hosts.add(call);
  return () => {
    hosts.delete(call);
    for (const gatedRun of subAgents.get(call)?.values() ?? []) gatedRun.close();
  };
}

function open({ target, options, configurable, messages }: Step): OpenStep {
  const gate = gateOf(target);
  const place = Place.current(gate);
  // Behind a shared queue, the place may be in another conversation than the target.
  const belongs = place !== undefined && belongsTo(place) && place.isInConversationOf(target);
  // A conversation that the tool opened itself is a place with no call.
  if (place?.call && (belongs || place.isInRequestOf(target)))
    return openSubAgent(gate, place.call, options, configurable);
  if (belongs && target === gate) return { gatedRun: GatedRun.join(place.conversation), close: () => {} };
  const thread = String(configurable?.thread_id ?? "") || undefined;
  const gatedRun = GatedRun.join(target, { ...options, id: thread ?? conversationOfRun(gate, messages) });
  if (gatedRun.ownsRequest && !thread) noteThreadless(gatedRun);
  return { gatedRun, close: () => gatedRun.close() };
}

function openSubAgent(gate: Gate, call: object, options: ProtectOptions, configurable: Configurable): OpenStep {
  const graph = namespaceOfGraph(configurable);
  const agents = subAgents.get(call) ?? new Map<string, GatedRun>();
  const gatedRun = agents.get(graph) ?? GatedRun.subAgent(gate, options);
  subAgents.set(call, agents.set(graph, gatedRun));
  return { gatedRun, close: () => (hosts.has(call) ? undefined : gatedRun.close()) };
}

function conversationOfRun(gate: Gate, messages: readonly BaseMessage[]): string | undefined {
  // A later user message starts another run, and several may branch from one history.
  const isUsers = (message: BaseMessage): boolean =>
    message.type === "human" && !markOf(message) && !wasHandedOverWithoutThread(gate, textOf(message));
  const run = messages.slice(messages.findLastIndex(isUsers) + 1);
  const latest = latestAnswerOfRun.get(currentRun() ?? {});
  const last = run
    .map((message) => (latest?.id !== undefined && message.id === latest.id ? latest : message))
    .findLast((message) => conversationOfAnswer.has(message));
  return last && conversationOfAnswer.get(last);
}

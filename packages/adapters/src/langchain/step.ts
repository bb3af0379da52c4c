import { currentScope } from "../../../instrumentation/src/scope.js";
import { Session, settingsOf, type Target } from "../../../instrumentation/src/session/session.js";
import type { Settings } from "../../../instrumentation/src/settings.js";
import { markAddedInRun } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { namespaceOfGraph } from "./checkpoints.js";
import type { BaseMessage, Configurable } from "./framework.js";
import { noteThreadless, wasHandedOverWithoutThread } from "./handoffs.js";
import { markOf, markResults } from "./marks.js";
import type { ProtectOptions } from "./options.js";

interface Step {
  readonly target: Target;
  readonly options: ProtectOptions;
  readonly configurable: Configurable;
  readonly messages: readonly BaseMessage[];
}

/** The agents that run inside a tool call, by their graph's namespace. */
const subAgents = new WeakMap<object, Map<string, Session>>();
/** With no thread id, only the model's answers tie one step of a run to the next. */
const conversationOfAnswer = new WeakMap<BaseMessage, string>();

/** Runs one step of a graph. No hook spans a whole run, so a request that the adapter opens lasts one step. */
export async function inStep<Result>(step: Step, work: (session: Session) => Promise<Result>): Promise<Result> {
  markResults(step.messages);
  markAddedInRun(step.messages);
  const { session, close } = open(step);
  try {
    return await session.request.enter(() => work(session));
  } finally {
    close();
  }
}

export function noteAnswer({ request }: Session, answer: BaseMessage): void {
  conversationOfAnswer.set(answer, request.id);
}

/** Call it inside a tool call. Its sub-agents then stay open from step to step, until the returned function runs. */
export function hostSubAgents(): () => void {
  const call = currentScope()?.call;
  const agents = new Map<string, Session>();
  if (call) subAgents.set(call, agents);
  return () => {
    if (call) subAgents.delete(call);
    for (const session of agents.values()) session.close();
  };
}

function open({ target, options, configurable, messages }: Step): { session: Session; close(): void } {
  const scope = currentScope();
  const settings = settingsOf(target);
  // A conversation that the tool opened itself has entered a scope with no call.
  if (scope?.call?.phase !== "running" || scope.request.settings !== settings) {
    const thread = String(configurable?.thread_id ?? "") || undefined;
    const session = new Session(target, { ...options, id: thread ?? conversationOfRun(settings, messages) });
    if (session.ownsRequest && !thread) noteThreadless(session.request);
    return { session, close: () => session.close() };
  }
  const agents = subAgents.get(scope.call);
  const graph = namespaceOfGraph(configurable);
  const session = agents?.get(graph) ?? Session.ofSubAgent(scope, options);
  agents?.set(graph, session);
  return { session, close: () => (agents ? undefined : session.close()) };
}

function conversationOfRun(settings: Settings, messages: readonly BaseMessage[]): string | undefined {
  // A later user message starts another run, and several may branch from one history.
  const isUsers = (message: BaseMessage): boolean =>
    message.type === "human" && !markOf(message) && !wasHandedOverWithoutThread(settings, textOf(message));
  const run = messages.slice(messages.findLastIndex(isUsers) + 1);
  const last = run.findLast((message) => conversationOfAnswer.has(message));
  return last && conversationOfAnswer.get(last);
}

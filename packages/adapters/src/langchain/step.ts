import {
  Conversation,
  currentScope,
  type Scope,
  Session,
  type Settings,
  scopeOf,
  settingsOf,
  type Target,
} from "../../../instrumentation/src/index.js";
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
  readonly session: Session;
  close(): void;
}

/** The agents that started in a tool call, by their graph's namespace. They go on after its pause or its end. */
const subAgents = new WeakMap<object, Map<string, Session>>();
/** The calls that will close their sub-agents' requests. */
const hosts = new WeakSet<object>();
/** With no thread id, only the model's answers tie one step of a run to the next. */
const conversationOfAnswer = new WeakMap<BaseMessage, string>();
/** Middleware may put a copy with the same id in an answer's place, as piiMiddleware does. */
const latestAnswerOfRun = new WeakMap<object, BaseMessage>();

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
  const run = currentRun();
  if (run) latestAnswerOfRun.set(run, answer);
}

/** Call it inside a tool call. Its sub-agents then stay open from step to step, until the returned function runs. */
export function hostSubAgents(): () => void {
  const call = currentScope()?.call;
  if (!call) return () => {};
  hosts.add(call);
  return () => {
    hosts.delete(call);
    for (const session of subAgents.get(call)?.values() ?? []) session.close();
  };
}

function open({ target, options, configurable, messages }: Step): OpenStep {
  const settings = settingsOf(target);
  const scope = scopeOf(settings);
  const isGate = !(target instanceof Conversation);
  // Behind a shared queue, the scope may be that of another conversation than the target.
  const belongs = scope !== undefined && belongsTo(scope) && (isGate || target.request.rootId === scope.request.rootId);
  const isInOwnTool = !isGate && target.request.innermost() === scope?.request;
  // A conversation that the tool opened itself has entered a scope with no call.
  if (scope?.call && (belongs || isInOwnTool)) return openSubAgent(scope, scope.call, options, configurable);
  if (belongs && isGate) return { session: Session.on(scope.request), close: () => {} };
  const thread = String(configurable?.thread_id ?? "") || undefined;
  const session = new Session(target, { ...options, id: thread ?? conversationOfRun(settings, messages) });
  if (session.ownsRequest && !thread) noteThreadless(session.request);
  return { session, close: () => session.close() };
}

function openSubAgent(scope: Scope, call: object, options: ProtectOptions, configurable: Configurable): OpenStep {
  const graph = namespaceOfGraph(configurable);
  const agents = subAgents.get(call) ?? new Map<string, Session>();
  const session = agents.get(graph) ?? Session.ofSubAgent(scope, options);
  subAgents.set(call, agents.set(graph, session));
  return { session, close: () => (hosts.has(call) ? undefined : session.close()) };
}

function conversationOfRun(settings: Settings, messages: readonly BaseMessage[]): string | undefined {
  // A later user message starts another run, and several may branch from one history.
  const isUsers = (message: BaseMessage): boolean =>
    message.type === "human" && !markOf(message) && !wasHandedOverWithoutThread(settings, textOf(message));
  const run = messages.slice(messages.findLastIndex(isUsers) + 1);
  const latest = latestAnswerOfRun.get(currentRun() ?? {});
  const last = run
    .map((message) => (latest?.id !== undefined && message.id === latest.id ? latest : message))
    .findLast((message) => conversationOfAnswer.has(message));
  return last && conversationOfAnswer.get(last);
}

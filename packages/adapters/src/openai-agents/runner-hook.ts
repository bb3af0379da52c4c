import { AsyncLocalStorage } from "node:async_hooks";
import {
  type AgentInputItem,
  type CallModelInputFilter,
  type NonStreamRunOptions,
  Runner,
  RunState,
  StreamedRunResult,
} from "@openai/agents";
import { Conversation } from "../../../instrumentation/src/conversation.js";
import type { Request } from "../../../instrumentation/src/request.js";
import { currentScope } from "../../../instrumentation/src/scope.js";
import { Session, type Target } from "../../../instrumentation/src/session/session.js";
import { type AnyAgent, targetOf } from "./agents.js";
import { ProtectedRun } from "./protected-run.js";
import { keepRejections } from "./rejections.js";
import type { State } from "./run-state.js";

// An agent has no hook for the start of a run, for a model that the runner resolves, or for the agents behind its
// tools. So some methods of the SDK are wrapped, and they do nothing in a run that isn't protected.

type Input = string | AgentInputItem[] | State;
type Options = NonStreamRunOptions<unknown>;
type Run = (this: Runner, agent: AnyAgent, input: Input, options?: Options) => Promise<unknown>;

const runs = new AsyncLocalStorage<{ readonly run?: ProtectedRun; readonly outer?: ProtectedRun }>();
/** The conversation of each run that opened its own, for when the app resumes its state in this process. */
const conversationIds = new WeakMap<State, string>();
let hooked = false;

export function currentRun(): ProtectedRun | undefined {
  return runs.getStore()?.run;
}

/** The current run, or the protected one that an unprotected run is inside. */
function nearestRun(): ProtectedRun | undefined {
  const store = runs.getStore();
  return store?.run ?? store?.outer;
}

export function hookRunner(): void {
  if (hooked) return;
  hooked = true;
  keepRejections();
  const { setCurrentAgentSpan } = RunState.prototype;
  RunState.prototype.setCurrentAgentSpan = function (span) {
    currentRun()?.follow(this);
    setCurrentAgentSpan.call(this, span);
  };
  const original = Runner.prototype.run as Run;
  const run: Run = async function (agent, input, options) {
    const outer = nearestRun();
    const inTool = currentScope()?.call?.finished === false;
    const own = targetOf(input instanceof RunState ? [agent, input._currentAgent] : [agent]);
    const target = own ?? (inTool ? outer?.setting.target : undefined);
    if (target) return runProtected(this, original, target, agent, input, options ?? {});
    const plain = () => original.call(this, agent, input, options);
    return outer ? runs.run({ outer }, plain) : plain();
  };
  Runner.prototype.run = run as Runner["run"];
}

async function runProtected(
  runner: Runner,
  original: Run,
  target: Target,
  agent: AnyAgent,
  input: Input,
  options: Options,
): Promise<unknown> {
  const resumed = input instanceof RunState ? input : undefined;
  const conversationId = options.conversationId ?? resumed?._conversationId;
  const serverManaged = Boolean(conversationId ?? options.previousResponseId ?? resumed?._previousResponseId);
  const needsId = !(target instanceof Conversation) && !currentScope()?.request.open;
  const id =
    (resumed && conversationIds.get(resumed)) ??
    conversationId ??
    (needsId ? await options.session?.getSessionId() : undefined);
  const joined = new Session(target, { id, agent: agent.name });
  const subAgent = openSubAgent(joined.request, agent);
  const session = subAgent ?? joined;
  // A sub-agent's questions aren't in a snapshot, so only a trusted history can show that one was asked.
  const canDefer = !subAgent || subAgent.request.history === "trusted";
  const run = new ProtectedRun({ target, session, agent, model: runner.config.model, serverManaged, canDefer });
  const end = (failure?: { error: unknown }): void => {
    try {
      run.end();
    } finally {
      subAgent?.close(failure);
      joined.close(failure);
    }
  };

  const own = options.callModelInputFilter ?? runner.config.callModelInputFilter;
  const filter: CallModelInputFilter = async (given) => {
    const data = own ? await own(given) : given.modelData;
    run.prompt(data);
    return data;
  };
  const callModelInputFilter = Object.assign(filter, own ?? { preserveInputIdentity: true });
  let result: unknown;
  try {
    result = await runs.run({ run }, () =>
      session.request.enter(() => {
        if (resumed) run.resume(resumed);
        return original.call(runner, agent, input, { ...options, callModelInputFilter });
      }),
    );
  } catch (error) {
    end({ error });
    throw error;
  }
  conversationIds.set((result as { state: State }).state, joined.request.id);
  if (result instanceof StreamedRunResult)
    result.completed.then(
      () => end(),
      (error) => end({ error }),
    );
  else end();
  return result;
}

/** A run inside a tool or a guardrail of the same conversation has a prompt that a model or a tool wrote. */
function openSubAgent(request: Request, agent: AnyAgent): Session | undefined {
  const scope = currentScope();
  const inRun = nearestRun()?.setting.session.request === request;
  if (scope?.request !== request || !(inRun || scope.call?.finished === false)) return undefined;
  return Session.ofSubAgent(scope, { agent: agent.name, history: request.history });
}

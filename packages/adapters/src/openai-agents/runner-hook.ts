import { AsyncLocalStorage } from "node:async_hooks";
import type { AgentInputItem, CallModelInputFilter, NonStreamRunOptions, Runner } from "@openai/agents";
import * as sdk from "@openai/agents";
import { GatedRun, Place, type Target } from "../../../instrumentation/src/index.js";
import { type AnyAgent, targetOf } from "./agents.js";
import { noteHandoffs, sendersTarget } from "./handed-to.js";
import { loadInputParser } from "./input-parser.js";
import { markedAsPrompt } from "./marks.js";
import { ProtectedRun } from "./protected-run.js";
import { keepRejections } from "./rejections.js";
import { asItems, type State } from "./run-state.js";
import { routeSearch } from "./tool-search.js";

// An agent has no hook for the start of a run, for a model that the runner resolves, or for the agents behind its
// tools. So some methods of the SDK are wrapped, and they do nothing in a run that isn't protected.

type Input = string | AgentInputItem[] | State;
type Options = NonStreamRunOptions<unknown>;
type Run = (this: Runner, agent: AnyAgent, input: Input, options?: Options) => Promise<unknown>;

/**
 * `run` is set inside a protected run. `nearest` is also set in an unprotected run inside it, and names the enclosing
 * protected one.
 */
const runs = new AsyncLocalStorage<{ readonly run?: ProtectedRun; readonly nearest: ProtectedRun }>();
/** The conversation of each run that opened its own, for when the app resumes its state in this process. */
const conversationIds = new WeakMap<State, string>();
let hooked = false;

export function currentRun(): ProtectedRun | undefined {
  return runs.getStore()?.run;
}

export function hookRunner(): void {
  if (hooked) return;
  hooked = true;
  keepRejections();
  hookAgents();
  const { setCurrentAgentSpan } = sdk.RunState.prototype;
  sdk.RunState.prototype.setCurrentAgentSpan = function (span) {
    currentRun()?.follow(this);
    setCurrentAgentSpan.call(this, span);
  };
  const original = sdk.Runner.prototype.run as Run;
  const run: Run = async function (agent, input, options) {
    const outer = runs.getStore()?.nearest;
    const roots = input instanceof sdk.RunState ? [agent, input._currentAgent] : [agent];
    const own = targetOf(roots);
    // An app may add handoffs after `protect`, as it must to make a cycle.
    if (own) noteHandoffs(own, roots);
    const target = own ?? (outer?.setup.gatedRun.isInTool ? outer.setup.target : undefined) ?? sendersTarget(agent);
    if (target) return runProtected(this, original, target, agent, input, options ?? {});
    const plain = () => original.call(this, agent, input, options);
    return outer ? runs.run({ nearest: outer }, plain) : plain();
  };
  sdk.Runner.prototype.run = run as Runner["run"];
}

/** On the prototype, these reach the agents behind handoffs and tools, and the copies that a sandbox makes. */
function hookAgents(): void {
  const { getAllTools, getPrompt } = sdk.Agent.prototype;
  sdk.Agent.prototype.getAllTools = async function (...given) {
    const tools = await getAllTools.apply(this, given);
    return tools.map((tool) => routeSearch(tool, (...search) => currentRun()?.search(...search)));
  };
  sdk.Agent.prototype.getPrompt = async function (...given) {
    const prompt = await getPrompt.apply(this, given);
    const run = currentRun();
    if (run) run.prompts.variables = Object.values(prompt?.variables ?? {});
    return prompt;
  };
}

async function runProtected(
  runner: Runner,
  original: Run,
  target: Target,
  agent: AnyAgent,
  input: Input,
  options: Options,
): Promise<unknown> {
  // Read before the first `await`, since a caller that doesn't wait for the run may close its request.
  const conversation = GatedRun.current(target)?.conversation;
  const parser = await loadInputParser();
  const resumed = input instanceof sdk.RunState ? input : undefined;
  const conversationId = options.conversationId ?? resumed?._conversationId;
  const serverManaged = Boolean(conversationId ?? options.previousResponseId ?? resumed?._previousResponseId);
  const id =
    (resumed && conversationIds.get(resumed)) ??
    conversationId ??
    (conversation ? undefined : await options.session?.getSessionId());
  const joined = GatedRun.join(conversation ?? target, { id, agent: agent.name });
  const subAgent = openSubAgent(joined, agent);
  const gatedRun = subAgent ?? joined;
  // A sub-agent's questions aren't in a snapshot, so only a trusted history can show that one was asked.
  const canDefer = !subAgent || subAgent.history === "trusted";
  const { model } = runner.config;
  const run = new ProtectedRun({ target, gatedRun, agent, model, serverManaged, canDefer, parser });
  const end = (failure?: { error: unknown }): void => {
    try {
      run.end(failure?.error);
    } finally {
      subAgent?.close(failure);
      joined.close(failure);
    }
  };

  const own = options.callModelInputFilter ?? runner.config.callModelInputFilter;
  const filter: CallModelInputFilter = (given) => run.filter(given, own);
  const callModelInputFilter = Object.assign(filter, own ?? { preserveInputIdentity: true });
  const callback = options.sessionInputCallback ?? runner.config.sessionInputCallback;
  const sessionInputCallback = callback && run.prompts.watchCallback(callback);
  let result: unknown;
  try {
    result = await runs.run({ run, nearest: run }, () =>
      gatedRun.enter(() => {
        const isStoredPrompt = gatedRun.isSubAgent && options.session && !(input instanceof sdk.RunState);
        const given = isStoredPrompt ? markedAsPrompt(input) : input;
        if (given instanceof sdk.RunState) run.resume(given);
        else run.prompts.begin(asItems(given));
        return original.call(runner, agent, given, { ...options, callModelInputFilter, sessionInputCallback });
      }),
    );
  } catch (error) {
    // An error such as `MaxTurnsExceededError` hands the app the state to go on from.
    if (run.state) conversationIds.set(run.state, joined.conversation.id);
    end({ error });
    throw error;
  }
  conversationIds.set((result as { state: State }).state, joined.conversation.id);
  const fail = (error: unknown): void => end({ error });
  if (result instanceof sdk.StreamedRunResult) gatedRun.streamsUnchecked("the text deltas of a streamed run");
  if (result instanceof sdk.StreamedRunResult) result.completed.then(() => end(), fail);
  else end();
  return result;
}

/** A run inside a tool or a guardrail of the same conversation has a prompt that a model or a tool wrote. */
function openSubAgent(joined: GatedRun, agent: AnyAgent): GatedRun | undefined {
  const { conversation, enclosingCall, history } = joined;
  const inRun = runs.getStore()?.nearest?.setup.gatedRun.conversation === conversation;
  if (!enclosingCall && !(inRun && Place.current()?.conversation === conversation)) return undefined;
  return GatedRun.subAgent(conversation, { agent: agent.name, history });
}

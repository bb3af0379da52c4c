import type {
  generateText,
  ModelMessage,
  OutputInterface,
  PrepareStepFunction,
  streamText,
  TelemetryOptions,
  ToolLoopAgentSettings,
  ToolSet,
} from "ai";
// Imported and not read from disk, so that it also works in a bundled app.
import manifest from "ai/package.json" with { type: "json" };
import { gateOf, noteAnswersChecked, policyOf, type Target } from "../../../instrumentation/src/index.js";
import { checkVersion } from "../supported-version.js";
import { gateApproval, type ToolApproval } from "./approval.js";
import { Joiner } from "./join.js";
import { userTextsOf } from "./messages.js";
import { checkToolSet } from "./offered-tools.js";
import { type CallPrompt, prepareCall } from "./prepared-call.js";
import { Runs, type Start } from "./runs.js";
import { joinTelemetry } from "./telemetry.js";
import { gateTools } from "./tools.js";

/** The options of `generateText` or `streamText`. One type for both, so that callbacks get their parameters' types. */
export type GenerateOptions<
  Tools extends ToolSet,
  Runtime extends Record<string, unknown>,
  Output extends OutputInterface,
> = Parameters<typeof streamText<Tools, Runtime, Output>>[0] &
  Parameters<typeof generateText<Tools, Runtime, Output>>[0];

type Callback<Event = unknown> = (event: Event & { callId: string }) => unknown;
type OnStart = Callback<Start>;
type OnStepStart = Callback<{ messages: ModelMessage[] }>;

/** The options that `protect` replaces and that an agent's `prepareCall` may replace again. */
interface Hooks {
  tools?: ToolSet;
  toolApproval?: ToolApproval;
  prepareStep?: PrepareStepFunction<ToolSet>;
  onStepError?: Callback<{ error: unknown }>;
  telemetry?: TelemetryOptions;
  experimental_telemetry?: TelemetryOptions;
}

type AgentCall = Hooks & CallPrompt;

interface Options extends Hooks {
  prepareCall?: (call: AgentCall) => AgentCall | undefined | PromiseLike<AgentCall | undefined>;
  onStart?: OnStart;
  experimental_onStart?: OnStart;
  onStepStart?: OnStepStart;
  experimental_onStepStart?: OnStepStart;
  onStepEnd?: Callback;
  onStepFinish?: Callback;
  onEnd?: Callback;
  onFinish?: Callback;
  onAbort?: Callback;
}

/**
 * Puts the gate in front of the tools of `generateText`, `streamText` or a `ToolLoopAgent`. Give it all the options.
 * With a gate as the target, each run joins the `gate.conversation` that it starts in.
 *
 * ```ts
 * const agent = new ToolLoopAgent(protect(gate, { model, tools }));
 * await gate.conversation({ id: chatId }, () => agent.generate({ prompt }));
 * ```
 *
 * @throws ConfigError if the policy guards an argument that a tool doesn't have.
 * @throws Error if the installed version of `ai` isn't supported.
 */
export function protect<
  Tools extends ToolSet,
  Runtime extends Record<string, unknown> = Record<string, unknown>,
  Output extends OutputInterface = OutputInterface<string, string, never>,
>(target: Target, options: GenerateOptions<Tools, Runtime, Output>): GenerateOptions<NoInfer<Tools>, Runtime, Output>;
/** The same, for the settings of a `ToolLoopAgent`. */
export function protect<
  Call = never,
  Tools extends ToolSet = Record<never, never>,
  Runtime extends Record<string, unknown> = Record<string, unknown>,
  Output extends OutputInterface = never,
>(
  target: Target,
  options: ToolLoopAgentSettings<Call, Tools, Runtime, Output>,
): ToolLoopAgentSettings<Call, NoInfer<Tools>, Runtime, Output>;
export function protect(target: Target, options: object): object {
  // Another version ignores the hooks that the gate relies on, or names them differently.
  checkVersion("ai-sdk", "ai", manifest.version, "7.1.0");
  const runs = Runs.of(gateOf(target));
  if (typeof options !== "object" || options === null || !("model" in options))
    throw new TypeError(
      "protect() takes the options of generateText, streamText or new ToolLoopAgent, with the model.",
    );
  noteAnswersChecked(gateOf(target));
  const given = options as Options;
  const joiner = new Joiner(target);
  const hooks = gateHooks(target, runs, given, joiner);
  const added: Options = {
    ...hooks,
    onStepStart: before(given.onStepStart ?? given.experimental_onStepStart, ({ callId, messages }) =>
      runs.stepStarted(callId, messages),
    ),
    onStepEnd: before(given.onStepEnd ?? given.onStepFinish, ({ callId }) => runs.endStep(callId)),
    onEnd: before(given.onEnd ?? given.onFinish, ({ callId }) => runs.close(callId)),
    onAbort: before(given.onAbort, ({ callId }) => runs.close(callId)),
    async prepareCall(call) {
      const ready = joiner.expectAgentRun();
      // The app gets its own settings back, and may replace them.
      const ours = (Object.keys(hooks) as (keyof Hooks)[]).filter((key) => call[key] === hooks[key]);
      const plain = { ...call, ...Object.fromEntries(ours.map((key) => [key, given[key]])) };
      const prepared = given.prepareCall ? await prepareCall(plain, given.prepareCall.bind(given)) : plain;
      ready();
      const unchanged = !given.prepareCall && ours.length === Object.keys(hooks).length;
      return unchanged ? call : { ...prepared, ...gateHooks(target, runs, prepared, joiner) };
    },
  };
  return {
    ...options,
    ...added,
    // A getter, since reading the options is all that streamText does in the caller's request before it returns.
    get onStart() {
      const join = joiner.expect();
      return before(given.onStart ?? given.experimental_onStart, (event) => {
        if (!runs.has(event.callId)) runs.start(event, join(), joiner);
      });
    },
  };
}

function gateHooks(target: Target, runs: Runs, given: Hooks, owner: object): Hooks {
  let checked = { policy: policyOf(target), done: checkToolSet(target, given.tools) };
  return {
    ...(given.tools && { tools: gateTools(runs, given.tools) }),
    toolApproval: gateApproval(runs, given.toolApproval),
    telemetry: joinTelemetry(runs, given.telemetry ?? given.experimental_telemetry),
    onStepError: before(given.onStepError, ({ callId, error }) => runs.close(callId, { error })),
    async prepareStep(step) {
      const run = runs.ofStep(step, owner);
      const { conversation } = run.gatedRun;
      const policy = policyOf(conversation);
      if (policy !== checked.policy) checked = { policy, done: checkToolSet(conversation, given.tools) };
      await checked.done;
      if (run.resuming) run.markApprovedResults(step.responseMessages);
      // The history as it came, before the app trims or summarises it.
      run.prompt(step);
      const userTexts = userTextsOf(step.messages);
      const changes = await given.prepareStep?.(step);
      const messages = changes?.messages ?? step.messages;
      const instructions = changes?.instructions ?? changes?.system ?? step.instructions;
      // Even if it returned nothing, since it may have changed the messages in place.
      if (given.prepareStep) run.rewritten({ instructions, messages }, userTexts);
      return {
        ...changes,
        model: run.beginStep(changes?.model ?? step.model),
        messages: runs.tag(run, messages, step.experimental_steeringMessages),
      };
    },
  };
}

/** Ours comes first, so that a snapshot taken in the app's callback is up to date. */
function before<Event>(given: ((event: Event) => unknown) | undefined, ours: (event: Event) => void) {
  return (event: Event): unknown => {
    ours(event);
    return given?.(event);
  };
}

import type { RunnableConfig } from "@langchain/core/runnables";
import type { AgentMiddleware } from "langchain";
import { keptIn } from "../../../core/src/index.js";
import { checkTools, gateOf, noteAnswersChecked, type Target } from "../../../instrumentation/src/index.js";
import { modelHasSpoken, promptOf } from "./added-messages.js";
import { checkLinks } from "./checked-links.js";
import { AIMessage, type BaseMessage, type Call, getCurrentTaskInput, isGraphBubbleUp } from "./framework.js";
import { showAnswer, showPrompt } from "./history.js";
import { describeTool } from "./offered-tools.js";
import { checkMiddlewareOptions, type MiddlewareOptions } from "./options.js";
import { askPerson } from "./questions.js";
import { markAddedBeforeFirstStep } from "./run-start.js";
import { watchRuns } from "./runs.js";
import { inStep, noteAnswer } from "./step-request.js";
import { markStructured, withoutStructuredCalls } from "./structured-answers.js";
import { type Invokable, standIn, unwrap } from "./tool-input.js";
import { ToolRun } from "./tool-run.js";
import { hidesUnseenTurns, isJudged, unansweredCalls } from "./turn.js";
import { checkAgentVersions } from "./versions.js";

/**
 * Passes an agent's tool calls through the gate. Put it last, where it sees what the model and the tools really get.
 *
 * ```ts
 * const agent = createAgent({ model, tools, middleware: [spangateMiddleware(gate)] });
 * ```
 *
 * @throws Error if the installed LangChain isn't supported.
 */
export function spangateMiddleware(
  target: Target,
  options: MiddlewareOptions = {},
): AgentMiddleware<undefined, undefined, unknown, readonly []> {
  checkAgentVersions(gateOf(target));
  checkMiddlewareOptions(options);
  noteAnswersChecked(gateOf(target));
  watchRuns();
  const { toolErrors, ...forRequests } = options;
  /**
   * In a `version: "v1"` agent, one task runs all the calls. The first call puts the question about them all, and the
   * others wait for it.
   */
  const asked = new WeakMap<object, Promise<void>>();

  // Not createMiddleware: an app with only LangGraph has no `langchain` package to load.
  return {
    name: "spangate",
    wrapModelCall: (request, handler) => {
      const { tools, systemMessage, messages, state, runtime } = request;
      checkTools(target, tools.map(describeTool));
      const instructions = systemMessage.text ? [systemMessage] : [];
      const facts = { node: "model", tools, state: state.messages, configurable: runtime.configurable } as const;
      return inStep(target, forRequests, facts, async (step) => {
        const { gatedRun } = step;
        await markAddedBeforeFirstStep(step, instructions);
        if (hidesUnseenTurns(step, messages)) {
          await step.readHistory(step.state);
          showPrompt(step, { messages: [...instructions, ...step.state] });
        }
        await step.readHistory(messages);
        const compared = promptOf(messages, step.state);
        // Before any model has answered, only the app can have written what middleware adds to the prompt.
        const prompt = modelHasSpoken(gatedRun, step.state) ? compared : { messages: compared.messages };
        showPrompt(step, { ...prompt, messages: [...instructions, ...prompt.messages] });
        const response = await handler(request);
        // With a structured response, the handler gives the messages that it made.
        const made: BaseMessage[] = AIMessage.isInstance(response) ? [response] : (Object(response).messages ?? []);
        if ("structuredResponse" in response) markStructured(made);
        const answer = withoutStructuredCalls(made).find(AIMessage.isInstance);
        if (!answer) return response;
        step.selectAnswer(answer);
        await step.read(answer.tool_calls ?? []);
        showAnswer(step, answer);
        noteAnswer(gatedRun, made.find(AIMessage.isInstance) ?? answer);
        // The host gets the response as data, and may hand it or one of its fields to the next run.
        if ("structuredResponse" in response) gatedRun.modelSaid(JSON.stringify(response.structuredResponse) ?? "");
        if (gatedRun.answerMode) checkLinks(gatedRun, made, response);
        return response;
      });
    },
    wrapToolCall: (request, handler) => {
      const { configurable, signal } = request.runtime;
      const { messages } = request.state;
      const tool = request.tool as (typeof request.tool & Invokable) | undefined;
      // Unwrapped here too, for a tool that only later middleware supplies.
      const toolCall = { ...request.toolCall, args: unwrap(request.toolCall.args) as Call["args"] };
      const facts = { node: "tools", tools: tool ? [tool] : [], state: messages, configurable } as const;
      return inStep(target, forRequests, facts, async (step) => {
        const answer = messages.findLast(AIMessage.isInstance);
        const call = await step.readOne({ ...toolCall, name: tool?.name ?? toolCall.name });
        // Middleware before ours may have answered for the model, as a cache does.
        await markAddedBeforeFirstStep(step);
        const isNew = (): boolean => !answer || !isJudged(step.gatedRun, answer);
        if (isNew()) await Promise.all([step.readHistory(messages), step.read(unansweredCalls(messages))]);
        // Another call of the same answer may have shown the prompt meanwhile.
        if (isNew()) showPrompt(step, { messages });
        const task: object = Object(getCurrentTaskInput());
        if ("lg_tool_call" in task) await askPerson(step, [call]);
        else await keptIn(asked, task, async () => askPerson(step, await step.read(unansweredCalls(messages))));
        const run = new ToolRun(step, call);
        const fail = (error: unknown): never => {
          throw toolErrors === "throw" || signal?.aborted ? error : recoverable(error);
        };
        const invoke = (final: Call, config?: RunnableConfig) => tool && run.invoke(tool, final, config).catch(fail);
        return run.perform(async (running) => {
          const result = await handler({ ...request, toolCall, tool: tool && standIn(tool, { invoke }) });
          // Later middleware answered in the tool's place, perhaps with a model, as toolEmulatorMiddleware does.
          if (tool && !run.invoked) running.distrust("hearsay");
          return result;
        });
      });
    },
  };
}

/**
 * Once an agent has any tool middleware, LangChain ends the run on every tool error except a ToolInvocationError. So
 * this gives the error the `~brand` by which LangChain recognises those. It keeps its class, for retry middleware that
 * may see it first.
 */
function recoverable(error: unknown): unknown {
  if (error && isGraphBubbleUp(error)) return error;
  const cause = error instanceof Error ? error : new Error(String(error));
  const own = { "~brand": "ToolInvocationError", name: cause.name, message: cause.message, stack: cause.stack };
  return Object.create(cause, Object.getOwnPropertyDescriptors(own));
}

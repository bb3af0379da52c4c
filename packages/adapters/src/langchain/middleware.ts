import type { RunnableConfig } from "@langchain/core/runnables";
import type { AgentMiddleware } from "langchain";
import { checkTools, gateOf, type Target } from "../../../instrumentation/src/index.js";
import { modelHasSpoken, promptOf } from "./added-messages.js";
import { CallReader } from "./call-reader.js";
import { AIMessage, type BaseMessage, type Call, getCurrentTaskInput, isGraphBubbleUp } from "./framework.js";
import { showAnswer, showPrompt } from "./history.js";
import { marksAfter } from "./marks.js";
import { describeTool } from "./offered-tools.js";
import { checkMiddlewareOptions, type MiddlewareOptions } from "./options.js";
import { askPerson } from "./questions.js";
import { watchRunInputs } from "./run-input.js";
import { markAddedBeforeFirstStep } from "./run-start.js";
import { inStep, noteAnswer } from "./step.js";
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
  watchRunInputs();
  const { toolErrors, ...forRequests } = options;
  /** In a version 1 agent, one task runs all the calls, and the first of them asks for the rest. */
  const asked = new WeakMap<object, Promise<void>>();

  // Not createMiddleware: an app with only LangGraph has no `langchain` package to load.
  return {
    name: "spangate",
    wrapModelCall: (request, handler) => {
      const { tools, systemMessage, messages, state, runtime } = request;
      checkTools(target, tools.map(describeTool));
      const { configurable } = runtime;
      const instructions = systemMessage.text ? [systemMessage] : [];
      const step = { target, options: forRequests, configurable, messages: state.messages };
      return inStep(step, async (gatedRun) => {
        const earlier = new CallReader(gatedRun, tools);
        await markAddedBeforeFirstStep({ gatedRun, calls: earlier, configurable, instructions, state: state.messages });
        if (hidesUnseenTurns(gatedRun, messages, state.messages)) {
          await earlier.readHistory(state.messages);
          showPrompt(gatedRun, { messages: [...instructions, ...state.messages] }, earlier);
        }
        await earlier.readHistory(messages);
        const compared = promptOf(messages, state.messages);
        // Before any model has answered, only the app can have written what middleware adds to the prompt.
        const prompt = modelHasSpoken(gatedRun, state.messages) ? compared : { messages: compared.messages };
        showPrompt(gatedRun, { ...prompt, messages: [...instructions, ...prompt.messages] }, earlier);
        const response = await handler(request);
        const made = messagesOf(response);
        if ("structuredResponse" in response) markStructured(made);
        const answer = withoutStructuredCalls(made).find(AIMessage.isInstance);
        if (!answer) return response;
        const calls = new CallReader(gatedRun, tools, answer);
        await calls.read(answer.tool_calls ?? []);
        showAnswer(gatedRun, answer, calls);
        noteAnswer(gatedRun, made.find(AIMessage.isInstance) ?? answer);
        // The host gets the response as data, and may hand it or one of its fields to the next run.
        if ("structuredResponse" in response) gatedRun.modelSaid(JSON.stringify(response.structuredResponse) ?? "");
        return response;
      });
    },
    wrapToolCall: (request, handler) => {
      const { state, runtime } = request;
      const { configurable } = runtime;
      const { messages } = state;
      const tool = request.tool as (typeof request.tool & Invokable) | undefined;
      // Unwrapped here too, for a tool that only later middleware supplies.
      const toolCall = { ...request.toolCall, args: unwrap(request.toolCall.args) as Call["args"] };
      return inStep({ target, options: forRequests, configurable, messages }, async (gatedRun) => {
        const answer = messages.findLast(AIMessage.isInstance);
        const calls = new CallReader(gatedRun, tool ? [tool] : [], answer, configurable);
        const call = await calls.readOne({ ...toolCall, name: tool?.name ?? toolCall.name });
        // Middleware before ours may have answered for the model, as a cache does.
        await markAddedBeforeFirstStep({ gatedRun, calls, configurable, state: messages });
        const isNew = (): boolean => !answer || !isJudged(gatedRun, answer);
        if (isNew()) await Promise.all([calls.readHistory(messages), calls.read(unansweredCalls(messages))]);
        // Another call of the same answer may have shown the prompt meanwhile.
        if (isNew()) showPrompt(gatedRun, { messages }, calls);
        const task: object = Object(getCurrentTaskInput());
        if ("lg_tool_call" in task) await askPerson(gatedRun, [call], configurable);
        else {
          const askForAll = async () => askPerson(gatedRun, await calls.read(unansweredCalls(messages)), configurable);
          if (!asked.has(task)) asked.set(task, askForAll());
          await asked.get(task);
        }
        const run = new ToolRun({ gatedRun, calls, state: messages, marks: marksAfter(messages) }, call);
        const fail = (error: unknown): never => {
          throw toolErrors === "throw" || runtime.signal?.aborted ? error : recoverable(error);
        };
        const checked =
          tool &&
          standIn(tool, {
            invoke: (final: Call, config?: RunnableConfig) => run.invoke(tool, final, config).catch(fail),
          });
        return run.perform(async (running) => {
          const result = await handler({ ...request, toolCall, tool: checked });
          // Later middleware answered in the tool's place, perhaps with a model, as toolEmulatorMiddleware does.
          if (tool && !run.invoked) running.distrust("hearsay");
          return result;
        });
      });
    },
  };
}

/** With a structured response, the handler gives the messages that it made. */
function messagesOf(response: unknown): BaseMessage[] {
  return AIMessage.isInstance(response) ? [response] : (Object(response).messages ?? []);
}

/**
 * Once an agent has any tool middleware, LangChain ends the run on every tool error but a ToolInvocationError. So the
 * error takes that brand, and keeps its class for the retry middleware that may see it first.
 */
function recoverable(error: unknown): unknown {
  if (error && isGraphBubbleUp(error)) return error;
  const cause = error instanceof Error ? error : new Error(String(error));
  const own = { "~brand": "ToolInvocationError", name: cause.name, message: cause.message, stack: cause.stack };
  return Object.create(cause, Object.getOwnPropertyDescriptors(own));
}

import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { getCurrentTaskInput, isGraphBubbleUp } from "@langchain/langgraph";
import type { AgentMiddleware } from "langchain";
import { checkTools } from "../../../instrumentation/src/session/check-tools.js";
import { settingsOf, type Target } from "../../../instrumentation/src/session/session.js";
import { showAnswer, showPrompt, toCall } from "./history.js";
import { describeTool } from "./offered-tools.js";
import { checkMiddlewareOptions, type MiddlewareOptions } from "./options.js";
import { askPerson } from "./questions.js";
import { inStep, noteAnswer } from "./step.js";
import { type Invokable, ToolRun, withInvoke } from "./tool-run.js";
import { isJudged, unansweredCalls } from "./turn.js";

/**
 * Passes an agent's tool calls through the gate. Put it last, where it sees what the model and the tools really get.
 *
 * ```ts
 * const agent = createAgent({ model, tools, middleware: [spangateMiddleware(gate)] });
 * ```
 */
export function spangateMiddleware(
  target: Target,
  options: MiddlewareOptions = {},
): AgentMiddleware<undefined, undefined, unknown, readonly []> {
  settingsOf(target);
  checkMiddlewareOptions(options);
  const { toolErrors, ...forRequests } = options;
  /** In a version 1 agent, one task runs all the calls, and the first of them asks for the rest. */
  const asked = new WeakMap<object, Promise<void>>();

  // Not createMiddleware: an app with only LangGraph has no `langchain` package to load.
  return {
    name: "spangate",
    wrapModelCall: (request, handler) => {
      const { tools, systemMessage, messages, state, runtime } = request;
      checkTools(target, tools.map(describeTool));
      const step = { target, options: forRequests, configurable: runtime.configurable, messages: state.messages };
      return inStep(step, async (session) => {
        showPrompt(session, systemMessage.text ? [systemMessage, ...messages] : messages);
        const response = await handler(request);
        for (const answer of answersIn(response)) {
          showAnswer(session, answer);
          noteAnswer(session, answer);
        }
        return response;
      });
    },
    wrapToolCall: (request, handler) => {
      const { toolCall, state, runtime } = request;
      const { configurable } = runtime;
      const tool = request.tool as (typeof request.tool & Invokable) | undefined;
      const call = toCall({ ...toolCall, name: tool?.name ?? toolCall.name });
      return inStep({ target, options: forRequests, configurable, messages: state.messages }, async (session) => {
        const answer = state.messages.findLast(AIMessage.isInstance);
        if (!answer || !isJudged(session, answer)) showPrompt(session, state.messages);
        const task: object = Object(getCurrentTaskInput());
        if ("lg_tool_call" in task) await askPerson(session, [call], configurable);
        else {
          if (!asked.has(task)) asked.set(task, askPerson(session, unansweredCalls(state.messages), configurable));
          await asked.get(task);
        }
        const run = new ToolRun(session, call, state.messages);
        const fail = (error: unknown): never => {
          throw toolErrors === "throw" || runtime.signal?.aborted ? error : recoverable(error);
        };
        const checked = tool && withInvoke(tool, (final, config) => run.invoke(tool, final, config).catch(fail));
        return run.perform(async () => handler({ ...request, tool: checked }));
      });
    },
  };
}

/** With a structured response, the handler gives the messages that it made. */
function answersIn(response: unknown): AIMessage[] {
  const messages: BaseMessage[] = AIMessage.isInstance(response) ? [response] : (Object(response).messages ?? []);
  return messages.filter(AIMessage.isInstance).slice(0, 1);
}

/**
 * Once an agent has any tool middleware, LangChain ends the run on every tool error but a ToolInvocationError. So the
 * error takes that brand, and keeps its class for the retry middleware that may see it first.
 */
function recoverable(error: unknown): unknown {
  if (isGraphBubbleUp(error)) return error;
  const cause = error instanceof Error ? error : new Error(String(error));
  const own = { "~brand": "ToolInvocationError", name: cause.name, message: cause.message, stack: cause.stack };
  return Object.create(cause, Object.getOwnPropertyDescriptors(own));
}

import { isObject, type Json } from "../../../core/src/index.js";
import { capture, type Fields, fieldsOf, flattened, listOf, readable } from "../messages/attribute-values.js";
import { definitionsInRequest, readDefinitions } from "../messages/definitions.js";
import { toCall } from "../messages/tool-parts.js";
import type { AgentObservation, ModelObservation } from "../spans/observation.js";
import { fromFramework } from "./framework-messages.js";
import { fromPythonCall } from "./python-call.js";
import { readOutput, readRequest } from "./span-messages.js";

// Langfuse and MLflow record whatever a function was given and returned, so a model's span may hold any framework's
// request and response.

/** `system` is a prompt that was recorded beside the input. */
export function recordedModel(input: Json | undefined, output: Json | undefined, system?: Json): ModelObservation {
  const request = fromPythonCall(input);
  const body = capture(request).content;
  // Langfuse's LangChain handler appends the tools that were offered, each as a message.
  const offered = (Array.isArray(body) ? body : []).filter(isOfferedTool).map((each) => fieldsOf(each).content ?? null);
  const { kwargs, model_request_parameters: parameters } = isObject(body) ? body : ({} as Fields);
  return {
    kind: "model",
    ...readRequest(withKnownMessages(body) ?? request, readable(system)),
    ...readOutput(answerIn(output)),
    definitions:
      readDefinitions(offered) ??
      definitionsInRequest(kwargs ?? body) ??
      readDefinitions(fieldsOf(parameters).function_tools),
  };
}

/**
 * Reads a run whose output holds its whole history, as LangGraph's state does. It is used when the model's spans are
 * missing.
 */
export function wholeRun(input: Json | undefined, output: Json | undefined): AgentObservation | undefined {
  const [given = [], returned = []] = [input, output].map(
    (value) => readRequest(withKnownMessages(capture(value).content)).input,
  );
  const history = returned.some(({ role }) => role === "user") ? returned : [...given, ...returned];
  const showsCalls = returned.some((message) => message.role === "assistant" && message.calls.length > 0);
  return showsCalls ? { kind: "agent", input: history, standsIn: true } : undefined;
}

/** A list of messages, or a request that has one, with a framework's own messages spelled as a provider's. */
function withKnownMessages(request: Json | undefined): Json | undefined {
  if (Array.isArray(request))
    return withToolRoles(
      flattened(request)
        .filter((each) => !isOfferedTool(each))
        .flatMap(fromFramework),
    );
  if (!isObject(request)) return undefined;
  const messages = Array.isArray(request.messages) ? withKnownMessages(request.messages) : undefined;
  return messages ? { ...request, messages } : request;
}

/** Whether it is what a LangChain retriever returns. */
export function isDocumentList(value: Json | undefined): boolean {
  const isDocument = (item: Json): boolean => isObject(item) && ("page_content" in item || "pageContent" in item);
  return Array.isArray(value) && value.length > 0 && value.every(isDocument);
}

function isOfferedTool(message: Json): boolean {
  if (!isObject(message) || message.role !== "tool" || Object.keys(message).length > 2) return false;
  const { content } = message;
  return isObject(content) && ["function", "parameters", "input_schema", "toolSpec"].some((key) => key in content);
}

/** Langfuse's handler for LangChain.js gives a result the name of its tool as its role. */
function withToolRoles(messages: readonly Json[]): Json[] {
  let asked: readonly string[] = [];
  return messages.map((message) => {
    if (!isObject(message)) return message;
    const { role } = message;
    if (role === "assistant") asked = readOutput(message).calls?.map(({ tool }) => tool) ?? [];
    return typeof role === "string" && asked.includes(role) ? { ...message, role: "tool", name: role } : message;
  });
}

function answerIn(output: Json | undefined): Json | undefined {
  const { content } = capture(output);
  // A stream is recorded before it has been read.
  if (typeof content === "string" && /^<(?:async_)?generator\b/.test(content)) return undefined;
  if (content === undefined || content === null || typeof content !== "object") return output;
  const { role, messages, message } = fieldsOf(content);
  const inner = role === undefined ? (messages ?? (isObject(message) ? message : undefined)) : undefined;
  const items = listOf(inner ?? content).flatMap(fromFramework);
  // The AI SDK's calls come as a bare list, with no message around them.
  if (items.length > 0 && items.every((item) => isObject(item) && "toolCallId" in item && !item.type))
    return { role: "assistant", tool_calls: items };
  return items.map((item) => (isObject(item) ? withCallsListed(item) : item));
}

/** Strands' choice has its parts as text under `message`. Koog and AutoGen give the calls as the content. */
function withCallsListed(choice: Fields): Json {
  if (typeof choice.message === "string" && "finish_reason" in choice)
    return { role: "assistant", content: choice.message };
  const calls = /^(?:tool|function)_calls$/.test(String(choice.finish_reason)) ? readable(choice.content) : undefined;
  const isCalls = Array.isArray(calls) && calls.length > 0 && calls.every((call) => toCall(fieldsOf(call)));
  return isCalls ? { role: "assistant", tool_calls: calls } : (choice as Json);
}

import { decodePython, type Json } from "../../../core/src/index.js";
import { capture, fieldsOf, listOf, readable, textOf, unflatten } from "../messages/attribute-values.js";
import { definitionsInRequest, readDefinitions } from "../messages/definitions.js";
import { fromBedrockBlocks } from "../messages/tool-result.js";
import type { ModelObservation, Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { choiceEvents, messageEvents, withEventContent } from "./gen-ai-events.js";
import { agentInput, readOutput, readRequest } from "./span-messages.js";
import { observeTool, type ToolAttributes } from "./tool-span.js";

/** The conventions' names, and those of instrumentation that names the operation after the provider's API. */
const MODEL_OPERATION = /^(?:chat|text_completion|generate_content|call_llm|responses?|chat[._]completions?)$/;

/** OpenTelemetry's GenAI conventions, with content in attributes or in events, and the any-agent and Strands variants. */
export function genAi(span: SpanView): Observation | undefined {
  const { attributes } = span;
  const operation = textOf(attributes["gen_ai.operation.name"]);
  if (operation === "execute_tool" || (!operation && attributes["gen_ai.tool.name"] !== undefined)) {
    return observeTool(span, genAiTool(span));
  }
  if (operation === "invoke_agent") {
    const seen = genAiModel(span);
    const agent = textOf(attributes["gen_ai.agent.name"]);
    return { kind: "agent", agent, input: agentInput(seen), definitions: seen.definitions };
  }
  const hasMessages = (attributes["gen_ai.input.messages"] ?? attributes["gen_ai.output.messages"]) !== undefined;
  return (operation ? MODEL_OPERATION.test(operation) : hasMessages) ? genAiModel(span) : undefined;
}

export function genAiTool(span: SpanView): ToolAttributes {
  const attributes = withEventContent(span);
  const event = (wanted: string) => span.events.find(({ name }) => name === wanted)?.attributes;
  const part = (key: string) => fieldsOf(listOf(fieldsOf(listOf(readable(attributes[key]))[0]).parts)[0]);
  return {
    tool: attributes["gen_ai.tool.name"],
    fallbackName: span.name.replace(/^execute_tool /, ""),
    id: attributes["gen_ai.tool.call.id"],
    arguments:
      attributes["gen_ai.tool.call.arguments"] ??
      attributes["gen_ai.tool.args"] ??
      attributes["gen_ai.tool.input"] ??
      event("gen_ai.tool.message")?.content ??
      part("gen_ai.input.messages").arguments,
    result:
      resultIn(attributes, span.scope) ??
      attributes["gen_ai.tool.output"] ??
      attributes["gen_ai.output"] ??
      fromBlocks(event("gen_ai.choice")?.message ?? part("gen_ai.output.messages").response),
    failed: attributes["gen_ai.tool.status"] === "error",
    description: attributes["gen_ai.tool.description"],
    schema: attributes["gen_ai.tool.json_schema"],
  };
}

/** How Python prints a LangChain `ToolMessage`, which is what AWS's instrumentation records. */
const PRINTED_TOOL_MESSAGE =
  /^content=(['"].*['"]) name='[^'\s]*'(?: id='[^'\s]*')? tool_call_id='([^'\s]*)'( status='error')?$/s;

function resultIn(attributes: SpanAttributes, scope: string | undefined): Json | undefined {
  const result = attributes["gen_ai.tool.call.result"];
  if (typeof result !== "string") return result;
  if ((attributes["gen_ai.provider.name"] ?? attributes["gen_ai.system"]) === "strands-agents")
    return fromBlocks(result);
  if (!scope?.startsWith("amazon.")) return result;
  const [, literal, id = "", failed] = PRINTED_TOOL_MESSAGE.exec(result) ?? [];
  const [content] = listOf(literal && decodePython(`[${literal}]`));
  return content === undefined
    ? result
    : { type: "tool", content, tool_call_id: id, status: failed ? "error" : "success" };
}

export function genAiModel(span: SpanView): ModelObservation {
  const attributes = withEventContent(span);
  const input =
    messagesAt(attributes, "gen_ai.input.messages") ?? attributes["gen_ai.prompt"] ?? messageEvents(span.events);
  const output =
    messagesAt(attributes, "gen_ai.output.messages") ??
    attributes["gen_ai.completion"] ??
    choiceEvents(span.events) ??
    anyAgentOutput(attributes);
  return {
    kind: "model",
    model: textOf(attributes["gen_ai.request.model"] ?? attributes["gen_ai.response.model"]),
    ...readRequest(input ?? unflatten(attributes, "gen_ai.prompt"), instructionsIn(attributes)),
    ...readOutput(output ?? unflatten(attributes, "gen_ai.completion")),
    definitions:
      readDefinitions(attributes["gen_ai.tool.definitions"]) ?? definitionsInRequest(attributes["gen_ai.prompt"]),
  };
}

/** An SDK with no structured attributes may write a JSON text for each message, or an attribute for each field. */
function messagesAt(attributes: SpanAttributes, key: string): Json | undefined {
  const value = attributes[key] ?? unflatten(attributes, key);
  return Array.isArray(value)
    ? value.map((item) => ("role" in fieldsOf(item) ? (readable(item) ?? item) : item))
    : value;
}

/**
 * The conventions make the system instructions a list of parts. They are read as one even if no part's kind is known.
 */
function instructionsIn(attributes: SpanAttributes): Json | undefined {
  const value = attributes["gen_ai.system_instructions"];
  const parts = capture(value).content;
  return Array.isArray(parts) && parts.some((part) => "type" in fieldsOf(part)) ? parts : value;
}

function fromBlocks(value: Json | undefined): Json | undefined {
  return fromBedrockBlocks(capture(value).content) ?? value;
}

function anyAgentOutput(attributes: SpanAttributes): Json | undefined {
  const output = capture(attributes["gen_ai.output"]).content;
  if (output === undefined) return undefined;
  const calls = listOf(output).filter((item) => "tool.name" in fieldsOf(item));
  return [{ role: "assistant", content: typeof output === "string" ? output : null, tool_calls: calls }];
}

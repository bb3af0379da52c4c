import type { Json } from "../../../core/src/index.js";
import { capture, fieldsOf, listOf, readable, textOf, unflatten } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import { fromBedrockBlocks } from "../messages/tool-result.js";
import type { ModelObservation, Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { choiceEvents, messageEvents, withEventContent } from "./gen-ai-events.js";
import { agentInput, readOutput, readRequest } from "./span-messages.js";
import { observeTool, type ToolAttributes } from "./tool-span.js";

const MODEL_OPERATIONS = ["chat", "text_completion", "generate_content", "call_llm"];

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
  const isModel = operation ? MODEL_OPERATIONS.includes(operation) : attributes["gen_ai.input.messages"] !== undefined;
  return isModel ? genAiModel(span) : undefined;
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
      attributes["gen_ai.tool.call.result"] ??
      attributes["gen_ai.tool.output"] ??
      attributes["gen_ai.output"] ??
      fromBlocks(event("gen_ai.choice")?.message ?? part("gen_ai.output.messages").response),
    failed: attributes["gen_ai.tool.status"] === "error",
    description: attributes["gen_ai.tool.description"],
    schema: attributes["gen_ai.tool.json_schema"],
  };
}

export function genAiModel(span: SpanView): ModelObservation {
  const attributes = withEventContent(span);
  const input = attributes["gen_ai.input.messages"] ?? attributes["gen_ai.prompt"] ?? messageEvents(span.events);
  const output =
    attributes["gen_ai.output.messages"] ??
    attributes["gen_ai.completion"] ??
    choiceEvents(span.events) ??
    anyAgentOutput(attributes);
  const seen: ModelObservation = {
    kind: "model",
    model: textOf(attributes["gen_ai.request.model"] ?? attributes["gen_ai.response.model"]),
    ...readRequest(input ?? unflatten(attributes, "gen_ai.prompt"), attributes["gen_ai.system_instructions"]),
    ...readOutput(output ?? unflatten(attributes, "gen_ai.completion")),
    definitions: readDefinitions(attributes["gen_ai.tool.definitions"]),
  };
  return String(attributes["gen_ai.conversation.compacted"]) === "true" ? withSummary(seen) : seen;
}

/** The history was compacted, and no part says where the summary is. Most programs send it as the first user message. */
function withSummary(seen: ModelObservation): ModelObservation {
  const { input = [], sources = [] } = seen;
  const first = input.find(({ role }) => role === "user");
  if (first?.role !== "user" || [...input, ...sources].some(({ role }) => role === "summary")) return seen;
  return { ...seen, input: input.with(input.indexOf(first), { ...first, role: "summary" }) };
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

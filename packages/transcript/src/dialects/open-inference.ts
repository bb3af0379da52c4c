import { fieldsOf, textOf, unflatten } from "../messages/attribute-values.js";
import { definitionsInRequest, readDefinitions } from "../messages/definitions.js";
import type { Message, ToolCall } from "../messages/message.js";
import { toCall } from "../messages/tool-parts.js";
import type { ModelObservation, Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { fromPythonCall } from "./python-call.js";
import { agentInput, type Output, readInput, readOutput, readRequest } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** Arize's OpenInference. */
export function openInference(span: SpanView): Observation | undefined {
  const { attributes } = span;
  // The span's kind is often set last, so it is the first attribute to be dropped at the SDK's limit.
  const implied = attributes["llm.input_messages.0.message.role"] ?? attributes["llm.output_messages.0.message.role"];
  const kind = textOf(attributes["openinference.span.kind"])?.toUpperCase() ?? (implied === undefined ? "" : "LLM");
  if (kind === "LLM") return model(attributes);
  if (kind === "AGENT") {
    const agent = textOf(attributes["agent.name"] ?? attributes["gen_ai.agent.name"] ?? attributes["graph.node.id"]);
    return { kind: "agent", agent: agent ?? span.name, input: agentInput(readRequest(attributes["input.value"])) };
  }
  // A handoff is marked as a tool, and names none.
  if (kind !== "TOOL" || (attributes["tool.name"] === undefined && span.name.startsWith("handoff"))) return undefined;
  const parameters = attributes["tool.parameters"];
  return observeTool(span, {
    tool: attributes["tool.name"],
    id: attributes["tool.id"] ?? attributes["tool_call.id"] ?? attributes["gen_ai.tool.call.id"],
    arguments: fromPythonCall(attributes["input.value"]) ?? attributes["tool_call.function.arguments"],
    result: attributes["output.value"],
    description: attributes["tool.description"],
    // Some instrumentation puts the arguments here.
    schema: "properties" in fieldsOf(parameters) ? parameters : undefined,
  });
}

function model(attributes: SpanAttributes): ModelObservation {
  const flat = readInput(unflatten(attributes, "llm.input_messages"));
  const raw = readRequest(attributes["input.value"]);
  // The flattened messages stop at the attribute limit, and the raw request at the length limit.
  const whole = agentInput(raw) ?? [];
  const fuller = whole.length > (flat.input?.length ?? 0) || (!raw.inputCut && whole.some(ranProviderTool));
  return {
    kind: "model",
    model: textOf(attributes["llm.model_name"]),
    ...(fuller ? raw : flat),
    ...output(attributes),
    definitions:
      readDefinitions(unflatten(attributes, "llm.tools")) ??
      definitionsInRequest(attributes["llm.invocation_parameters"]) ??
      definitionsInRequest(attributes["input.value"]),
  };
}

/** The flattened messages leave out summaries, and what the provider's own tools found. */
function output(attributes: SpanAttributes): Output {
  const flat = readOutput(unflatten(attributes, "llm.output_messages"));
  const raw = readOutput(attributes["output.value"]);
  // LangChain's instrumentation gives OpenAI's older kind of call an attribute of its own.
  const older = toCall(fieldsOf(attributes["llm.function_call"]));
  if (older && !flat.calls?.length && !raw.calls?.length) return { ...raw, ...flat, calls: [older] };
  if (!flat.calls || (flat.calls.length === 0 && raw.calls?.length)) return raw;
  // The raw response may be any library's object. Its parts count only if it was read as an answer at all.
  const sources = flat.sources ?? (raw.calls?.length || raw.answer ? raw.sources : undefined);
  if (!raw.calls?.some(isRunByProvider)) return { ...flat, sources };
  // Of a response that was cut off, only the flattened messages have the last calls.
  const rest = raw.outputCut ? flat.calls.filter((call) => !isRunByProvider(call)) : undefined;
  return rest ? { ...flat, calls: [...raw.calls.filter(isRunByProvider), ...rest] } : raw;
}

function ranProviderTool(message: Message): boolean {
  return message.role === "assistant" && message.calls.some(isRunByProvider);
}

function isRunByProvider(call: ToolCall): boolean {
  return call.providerResult !== undefined;
}

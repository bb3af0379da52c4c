import type { Json } from "../../../core/src/index.js";
import { capture, fieldsOf, isRecord, listOf, textOf, unflatten } from "../messages/attribute-values.js";
import { readInput, readOutput, readRequest } from "../messages/read-messages.js";
import type { ModelObservation, Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { readDefinitions } from "./definitions.js";
import { observeTool } from "./tool-span.js";

/** Arize's OpenInference. */
export function openInference(span: SpanView): Observation | undefined {
  const { attributes } = span;
  // The kind is often set last, and so is the first to go at the attribute limit.
  const implied = attributes["llm.input_messages.0.message.role"] ?? attributes["llm.output_messages.0.message.role"];
  const kind = textOf(attributes["openinference.span.kind"])?.toUpperCase() ?? (implied === undefined ? "" : "LLM");
  if (kind === "LLM") return model(attributes);
  if (kind === "AGENT") {
    const agent = textOf(attributes["agent.name"] ?? attributes["gen_ai.agent.name"] ?? attributes["graph.node.id"]);
    return { kind: "agent", agent: agent ?? span.name, input: readRequest(attributes["input.value"]).input };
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
  const longer = (raw.input?.length ?? 0) > (flat.input?.length ?? 0);
  return {
    kind: "model",
    model: textOf(attributes["llm.model_name"]),
    ...(longer ? raw : flat),
    ...readOutput(unflatten(attributes, "llm.output_messages") ?? rawOutput(attributes["output.value"])),
    definitions: readDefinitions(
      unflatten(attributes, "llm.tools") ?? fieldsOf(attributes["llm.invocation_parameters"]).tools,
    ),
  };
}

function rawOutput(value: Json | undefined): Json | undefined {
  const { content } = capture(value);
  if (content === undefined) return undefined;
  return listOf(content).flatMap((item) => {
    const { choices, generations, output } = fieldsOf(item);
    return listOf(choices ?? generations ?? output ?? item).flat();
  });
}

/** Python decorators record `{ args, kwargs }`. */
export function fromPythonCall(value: Json | undefined): Json | undefined {
  const { args, kwargs } = fieldsOf(value);
  if (!Array.isArray(args) || !isRecord(kwargs)) return value;
  if (args.length === 0) return kwargs;
  return args.length === 1 && Object.keys(kwargs).length === 0 ? args[0] : { ...kwargs, args };
}

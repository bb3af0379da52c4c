import { isObject, type Json } from "../../../core/src/index.js";
import { fieldsOf, listOf, readable, textOf } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import { toolMessageIn } from "../messages/tool-result.js";
import type { Dialect, ModelObservation, Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { fromPythonCall } from "./python-call.js";
import { isDocumentList, recordedModel, wholeRun } from "./recorded-io.js";
import { observeDocuments } from "./retrieval.js";
import { agentInput, readRequest } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** An attribute that tells which instrumentation made a tool span, and where that keeps the arguments and the result. */
const TOOL_CONTENT = [
  ["ai.toolCall.name", "ai.toolCall.args", "ai.toolCall.result"],
  ["gcp.vertex.agent.event_id", "gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response"],
  ["openinference.span.kind", "input.value", "output.value"],
  ["langsmith.span.kind", "input.value", "output.value"],
  ["traceloop.span.kind", "traceloop.entity.input", "traceloop.entity.output"],
  ["mlflow.spanType", "mlflow.spanInputs", "mlflow.spanOutputs"],
] as const;

const MODEL = "langfuse.observation.model.name";

/** What Langfuse's SDK writes in place of content that is too large, or that it failed to mask. */
const LEFT_OUT = /^"?<(?:truncated due to size|fully masked due to)/;

interface InputAndOutput {
  readonly input: Json | undefined;
  readonly output: Json | undefined;
}

/**
 * The spans of Langfuse's SDK, and the observations that Langfuse made of other instrumentation's spans. There it moves
 * the content to its own `input` and `output` and keeps the other attributes, so `original` still tells what a span is.
 */
export function langfuse(span: SpanView, original: Dialect): Observation | undefined {
  const { attributes } = span;
  const type = textOf(attributes["langfuse.observation.type"]);
  if (type === undefined) {
    const output = attributes["langfuse.trace.output"];
    return output === undefined ? undefined : (original(span) ?? wholeRun(attributes["langfuse.trace.input"], output));
  }
  const [input, output] = ["input", "output"].map((name) => {
    const value = attributes[`langfuse.observation.${name}`];
    return typeof value === "string" && LEFT_OUT.test(value) ? undefined : value;
  });
  const content = { input, output };
  const seen = original(span);
  if (seen?.kind === "phase") return seen;
  if (seen?.kind === "tool") return original(withToolContent(span, content));
  const kind = seen?.kind ?? kindOf(type, attributes, output);
  if (kind === "model") return model(attributes, content, seen?.kind === "model" ? seen : undefined);
  if (kind === "retrieval") {
    const known = seen?.kind === "retrieval" ? seen : undefined;
    return (known?.content ?? known?.partial) ? known : observeDocuments(known?.name ?? "retrieval", output);
  }
  if (kind === "tool") {
    // A handoff is marked as a tool, and is no call.
    if (attributes["openinference.span.kind"] !== undefined) return undefined;
    // LangChain gives the input as Python prints it, or only its one value, and the metadata has it as data.
    const named = metadataOf(attributes, "inputs");
    const args = typeof input === "string" && isObject(readable(named)) ? named : input;
    const id = readable(metadataOf(attributes, "tool_call_id"));
    return observeTool(span, { tool: undefined, id, arguments: fromPythonCall(args), result: output });
  }
  if (kind !== "agent") return undefined;
  const agent = seen?.kind === "agent" ? seen : undefined;
  return { kind, ...agent, agent: agent?.agent ?? span.name, input: agent?.input ?? agentInput(readRequest(input)) };
}

/** Before Langfuse had types for them, embeddings were generations, and LangChain's tools and retrievers plain spans. */
function kindOf(type: string, attributes: SpanAttributes, output: Json | undefined): Observation["kind"] | undefined {
  if (type === "generation") return /embed/i.test(String(attributes[MODEL])) ? undefined : "model";
  if (type === "retriever") return "retrieval";
  if (type === "tool" || type === "agent") return type;
  if (type !== "span") return undefined;
  // LangChain sets `color`, for its console output, only on a tool's run.
  if (metadataOf(attributes, "color") && metadataOf(attributes, "inputs")) return "tool";
  const value = typeof output !== "string" || /tool_call_id|page_?content/i.test(output) ? readable(output) : undefined;
  return toolMessageIn(value) ? "tool" : isDocumentList(value) ? "retrieval" : undefined;
}

/** Langfuse's exports have the metadata as one object, and its SDK's spans have an attribute for each key. */
function metadataOf(attributes: SpanAttributes, key: string): Json | undefined {
  return attributes[`langfuse.observation.metadata.${key}`] ?? fieldsOf(attributes.metadata)[key];
}

function model(
  attributes: SpanAttributes,
  { input, output }: InputAndOutput,
  seen?: ModelObservation,
): ModelObservation {
  const recorded = recordedModel(input, output, attributes["gen_ai.system_instructions"]);
  const prompt = (seen?.input?.length ?? 0) > (recorded.input?.length ?? 0) ? seen : recorded;
  const answer = (seen?.calls?.length ?? -1) > (recorded.calls?.length ?? -1) ? seen : recorded;
  return {
    ...recorded,
    ...answer,
    model: seen?.model ?? textOf(attributes[MODEL]),
    input: prompt?.input,
    inputCut: prompt?.inputCut,
    definitions: seen?.definitions ?? recorded.definitions ?? readDefinitions(metadataOf(attributes, "tools")),
  };
}

function withToolContent(span: SpanView, { input, output }: InputAndOutput): SpanView {
  // Strands puts a tool's content in events, and Langfuse keeps the attributes of those.
  const [event] = listOf(readable(input)).map(fieldsOf);
  if (Array.isArray(readable(input)) && event?.role === "tool") {
    const events = [
      { name: "gen_ai.tool.message", attributes: event },
      { name: "gen_ai.choice", attributes: fieldsOf(output) },
    ];
    return { ...span, events };
  }
  const [, argumentsKey = "gen_ai.tool.call.arguments", resultKey = "gen_ai.tool.call.result"] =
    TOOL_CONTENT.find(([mark]) => mark in span.attributes) ?? [];
  return { ...span, attributes: { [argumentsKey]: input, [resultKey]: output, ...span.attributes } };
}

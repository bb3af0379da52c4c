import { isObject, type Json } from "../../../core/src/index.js";
import { fieldsOf, hasOnly, textOf } from "../messages/attribute-values.js";
import { readArguments } from "../messages/tool-arguments.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { genAiModel, genAiTool } from "./gen-ai.js";
import { fromPythonCall } from "./python-call.js";
import { observeDocuments } from "./retrieval.js";
import { observeTool } from "./tool-span.js";

const CALL_FIELDS = ["type", "name", "id", "args"];

/** LangSmith's exporter, which writes any run's inputs as `gen_ai.prompt` and its outputs as `gen_ai.completion`. */
export function langSmith(span: SpanView): Observation | undefined {
  const { attributes } = span;
  const kind = textOf(attributes["langsmith.span.kind"])?.toLowerCase();
  if (kind !== "llm" && kind !== "tool" && kind !== "retriever") return undefined;
  const inputs = attributes["gen_ai.prompt"] ?? attributes["input.value"];
  const outputs = attributes["gen_ai.completion"] ?? attributes["output.value"];
  if (kind === "llm") {
    const content = { "gen_ai.prompt": inputs, "gen_ai.completion": onlyField(outputs, "messages") ?? outputs };
    const isIndexed = attributes["gen_ai.prompt.0.role"] !== undefined;
    return genAiModel(isIndexed ? span : { ...span, attributes: { ...attributes, ...content } });
  }
  const result = onlyField(outputs, "output") ?? onlyField(outputs, "outputs") ?? outputs;
  if (kind === "retriever") return observeDocuments("retrieval", result);
  const found = genAiTool(span);
  return observeTool(span, {
    ...found,
    tool: found.tool ?? attributes["langsmith.trace.name"],
    arguments: found.arguments ?? argumentsIn(inputs),
    result: found.result ?? result,
  });
}

/** LangChain may put all the arguments in `{ input }`: as text, as an object, or inside the model's whole call. */
function argumentsIn(inputs: Json | undefined): Json | undefined {
  const { content } = readArguments(onlyField(inputs, "input"));
  if (!isObject(content)) return fromPythonCall(inputs);
  const isWholeCall = content.type === "tool_call" && hasOnly(content, CALL_FIELDS);
  return isWholeCall ? content.args : content;
}

function onlyField(value: Json | undefined, key: string): Json | undefined {
  const fields = fieldsOf(value);
  return Object.keys(fields).length === 1 ? fields[key] : undefined;
}

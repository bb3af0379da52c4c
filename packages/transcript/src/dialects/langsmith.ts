import type { Json } from "../../../core/src/index.js";
import { isObject } from "../../../core/src/index.js";
import { fieldsOf, textOf } from "../messages/attribute-values.js";
import { readArguments } from "../messages/tool-arguments.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { genAiModel, genAiTool } from "./gen-ai.js";
import { observeDocuments } from "./retrieval.js";
import { observeTool } from "./tool-span.js";

/** LangSmith's exporter, which writes any run's inputs as `gen_ai.prompt` and its outputs as `gen_ai.completion`. */
export function langSmith(span: SpanView): Observation | undefined {
  const { attributes } = span;
  const kind = textOf(attributes["langsmith.span.kind"])?.toLowerCase();
  if (kind === "llm") return genAiModel(span);
  if (kind !== "tool" && kind !== "retriever") return undefined;
  const outputs = attributes["gen_ai.completion"] ?? attributes["output.value"];
  const result = onlyField(outputs, "output") ?? onlyField(outputs, "outputs") ?? outputs;
  if (kind === "retriever") return observeDocuments("retrieval", result);
  const inputs = attributes["gen_ai.prompt"] ?? attributes["input.value"];
  // LangChain may give all the arguments as one text, in `{ input }`.
  const text = onlyField(inputs, "input");
  const named = typeof text === "string" && isObject(readArguments(text).content);
  const found = genAiTool(span);
  return observeTool(span, {
    ...found,
    tool: found.tool ?? attributes["langsmith.trace.name"],
    arguments: found.arguments ?? (named ? text : inputs),
    result: found.result ?? result,
  });
}

function onlyField(value: Json | undefined, key: string): Json | undefined {
  const fields = fieldsOf(value);
  return Object.keys(fields).length === 1 ? fields[key] : undefined;
}

import type { Json } from "../../../core/src/index.js";
import { fieldsOf, readable, textOf } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { fromPythonCall } from "./python-call.js";
import { recordedModel, wholeRun } from "./recorded-io.js";
import { observeDocuments } from "./retrieval.js";
import { agentInput, readRequest } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** MLflow Tracing, which writes every attribute as JSON text. */
export function mlflow(span: SpanView): Observation | undefined {
  const { attributes } = span;
  if (attributes["mlflow.spanType"] === undefined) return undefined;
  const given = (key: string): Json | undefined => (attributes[key] === "null" ? undefined : attributes[key]);
  const text = (key: string): string | undefined => textOf(readable(given(key)));
  const [type, input, output] = [text("mlflow.spanType"), given("mlflow.spanInputs"), given("mlflow.spanOutputs")];
  if (type === "RETRIEVER") return observeDocuments("retrieval", output);
  if (type === "AGENT")
    return { kind: "agent", agent: span.name, input: agentInput(readRequest(input)), ...wholeRun(input, output) };
  if (type === "TOOL") {
    return observeTool(span, {
      // LlamaIndex's and smolagents' spans are named after a method, such as `FunctionTool.call`.
      tool: span.name.includes(".") ? text("name") : undefined,
      id: text("tool_call_id"),
      arguments: fromCrewAi(input, span.name) ?? fromPythonCall(input),
      result: output,
    });
  }
  if (type !== "CHAT_MODEL" && type !== "LLM") return undefined;
  const model = recordedModel(input, output);
  return {
    ...model,
    model: text("mlflow.llm.model") ?? text("model") ?? textOf(fieldsOf(attributes.invocation_params).model),
    definitions: readDefinitions(given("mlflow.chat.tools")) ?? model.definitions,
  };
}

/**
 * Unwraps CrewAI's `{ tool_name, tool_args }`. A tool that runs other tools may have these parameters itself, so
 * `tool_name` must be the span's name.
 */
function fromCrewAi(input: Json | undefined, spanName: string): Json | undefined {
  const { tool_name: name, tool_args: args, ...others } = fieldsOf(input);
  return name === spanName && Object.keys(others).length === 0 ? args : undefined;
}

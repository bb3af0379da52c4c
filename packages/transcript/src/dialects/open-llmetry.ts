import { isObject, type Json } from "../../../core/src/index.js";
import { fieldsOf, textOf, unflatten } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { genAiModel, genAiTool } from "./gen-ai.js";
import { fromPythonCall } from "./python-call.js";
import { agentInput } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** Traceloop's OpenLLMetry, whose later releases mix its attributes with the GenAI conventions. */
export function openLlmetry(span: SpanView): Observation | undefined {
  const { attributes } = span;
  const kind = attributes["traceloop.span.kind"];
  const name = attributes["traceloop.entity.name"];
  if (kind === "tool" || (kind !== undefined && attributes["gen_ai.operation.name"] === "execute_tool")) {
    const found = genAiTool(span);
    return observeTool(span, {
      ...found,
      fallbackName: name ?? span.name.replace(/^execute_tool |\.tool$/g, ""),
      arguments: argumentsIn(found.arguments ?? attributes["traceloop.entity.input"]),
      result: resultIn(found.result ?? attributes["traceloop.entity.output"]),
    });
  }
  if (kind === "agent")
    return { kind, agent: textOf(attributes["gen_ai.agent.name"] ?? name), input: agentInput(genAiModel(span)) };
  const type = attributes["llm.request.type"];
  const hasMessages =
    attributes["gen_ai.prompt.0.role"] !== undefined || attributes["gen_ai.completion.0.role"] !== undefined;
  if (type !== "chat" && type !== "completion" && !hasMessages) return undefined;
  const model = genAiModel(span);
  return {
    ...model,
    definitions: model.definitions ?? readDefinitions(unflatten(attributes, "llm.request.functions")),
  };
}

function argumentsIn(value: Json | undefined): Json | undefined {
  const fields = fieldsOf(value);
  if ("input_str" in fields) return isObject(fields.inputs) ? fields.inputs : fields.input_str;
  if ("tool_name" in fields && "arguments" in fields) return fields.arguments;
  const onlyArgs = Array.isArray(fields.args) && Object.keys(fields).length === 1;
  return fromPythonCall(onlyArgs ? { args: fields.args ?? [], kwargs: {} } : value);
}

function resultIn(value: Json | undefined): Json | undefined {
  const fields = fieldsOf(value);
  return "output" in fields && "kwargs" in fields ? fields.output : value;
}

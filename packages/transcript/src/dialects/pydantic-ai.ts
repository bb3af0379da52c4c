import { fieldsOf, listOf, readable, textOf } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { genAiModel, genAiTool } from "./gen-ai.js";
import { observeTool } from "./tool-span.js";

/** Pydantic AI, where it departs from the GenAI conventions. */
export function pydanticAi(span: SpanView): Observation | undefined {
  const { attributes } = span;
  if (
    attributes["gen_ai.tool.name"] !== undefined &&
    (attributes.tool_arguments ?? attributes.tool_response) !== undefined
  ) {
    return observeTool(span, {
      ...genAiTool(span),
      arguments: attributes.tool_arguments,
      result: attributes.tool_response,
    });
  }
  if (span.name === "agent run") return { kind: "agent", agent: textOf(attributes.agent_name) };
  const parameters = attributes.model_request_parameters;
  if (attributes["gen_ai.operation.name"] !== "chat" || (parameters ?? attributes.events) === undefined)
    return undefined;
  // Its first format lists the conventions' events in one attribute.
  const listed = listOf(readable(attributes.events)).map(fieldsOf);
  const events = listed.map((event) => ({ name: String(event["event.name"]), attributes: event }));
  const model = genAiModel({ ...span, events: [...span.events, ...events] });
  return { ...model, definitions: model.definitions ?? readDefinitions(fieldsOf(parameters).function_tools) };
}

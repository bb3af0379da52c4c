import type { Json } from "../content/json.js";
import { capture, fieldsOf, listOf, readable, textOf } from "./attribute-values.js";
import type { ToolDefinition } from "./observation.js";

/** Reads the tools that a model was offered, in any provider's spelling. */
export function readDefinitions(value: Json | undefined): ToolDefinition[] | undefined {
  const { content, partial } = capture(value);
  const items = content === undefined ? listOf(partial).slice(0, -1) : listOf(content);
  const definitions = items.flatMap(definitionsIn);
  return definitions.length > 0 ? definitions : undefined;
}

function definitionsIn(item: Json): ToolDefinition[] {
  const outer = fieldsOf(item);
  const nested =
    outer.function_declarations ??
    outer.functionDeclarations ??
    outer.function ??
    outer.toolSpec ??
    fieldsOf(outer.tool).json_schema;
  if (nested !== undefined) return listOf(nested).flatMap(definitionsIn);
  const name = textOf(outer.name);
  if (name === undefined) return [];
  const schema = readable(outer.parameters ?? outer.inputSchema ?? outer.input_schema ?? outer.parameters_json_schema);
  return [{ name, description: textOf(outer.description), schema: fieldsOf(schema).json ?? schema }];
}

import { type Json, sameItems } from "../../../core/src/index.js";
import type { ToolDefinition } from "../spans/observation.js";
import { capture, fieldsOf, listOf, readable, textOf } from "./attribute-values.js";

/** An agent offers the same tools on every turn, and their schemas are often the longest text in a span. */
const recent: { readonly value: Json; readonly definitions: readonly ToolDefinition[] | undefined }[] = [];
const RECENT_LISTS = 8;

/** Reads the tools that a model was offered, in any provider's spelling. */
export function readDefinitions(value: Json | undefined): readonly ToolDefinition[] | undefined {
  if (value === undefined) return undefined;
  if (!listOf(value).every((text) => typeof text === "string")) return decode(value);
  const known = recent.find((each) => sameTexts(each.value, value));
  if (known) return known.definitions;
  const definitions = decode(value);
  if (recent.unshift({ value: Array.isArray(value) ? [...value] : value, definitions }) > RECENT_LISTS) recent.pop();
  return definitions;
}

function sameTexts(a: Json, b: Json): boolean {
  return Array.isArray(a) && Array.isArray(b) ? sameItems(a, b) : a === b;
}

function decode(value: Json): ToolDefinition[] | undefined {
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
  // The Responses API groups tools, and calls one as `GROUP.NAME`. Those in `functions` have no group.
  if (outer.type === "namespace") {
    const tools = listOf(outer.tools).flatMap(definitionsIn);
    return name === "functions" ? tools : tools.map((tool) => ({ ...tool, name: `${name}.${tool.name}` }));
  }
  const schema = readable(outer.parameters ?? outer.inputSchema ?? outer.input_schema ?? outer.parameters_json_schema);
  return [{ name, description: textOf(outer.description), schema: fieldsOf(schema).json ?? schema }];
}

import { type Json, sameItems } from "../../../core/src/index.js";
import type { ToolDefinition } from "../spans/observation.js";
import { capture, type Fields, fieldsOf, listOf, readable, textOf } from "./attribute-values.js";

/**
 * The lists that were decoded last. An agent offers the same tools on every turn, and their schemas are often the
 * longest text in a span.
 */
const recent: { readonly value: Json; readonly definitions: readonly ToolDefinition[] | undefined }[] = [];
const RECENT_LISTS = 8;

const HINTS = [
  ["readOnlyHint", "read_only_hint"],
  ["destructiveHint", "destructive_hint"],
  ["openWorldHint", "open_world_hint"],
] as const;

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

/** Reads the tools of a whole request, as an object or as JSON text. */
export function definitionsInRequest(request: Json | undefined): readonly ToolDefinition[] | undefined {
  // Decoding a long prompt again is slow, and most that are recorded this way list no tools.
  if (typeof request === "string" && !/"(?:tools|functions)"\s*:/.test(request)) return undefined;
  const { tools, functions, toolConfig } = fieldsOf(request);
  return readDefinitions(tools ?? functions ?? fieldsOf(toolConfig).tools ?? undefined);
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
  const annotated = annotationsIn(outer);
  if (nested !== undefined)
    return listOf(nested)
      .flatMap(definitionsIn)
      .map((tool) => ({ ...annotated, ...tool }));
  const name = textOf(outer.name);
  if (name === undefined) return [];
  // The Responses API groups tools, and calls one as `GROUP.NAME`. Those in `functions` have no group.
  if (outer.type === "namespace") {
    const tools = listOf(outer.tools).flatMap(definitionsIn);
    return name === "functions" ? tools : tools.map((tool) => ({ ...tool, name: `${name}.${tool.name}` }));
  }
  const schema = readable(
    outer.parameters ??
      outer.inputSchema ??
      outer.input_schema ??
      outer.parameters_json_schema ??
      outer.parametersJsonSchema ??
      undefined,
  );
  return [{ name, description: textOf(outer.description), schema: fieldsOf(schema).json ?? schema, ...annotated }];
}

/** A framework that wraps an MCP tool may keep its annotations in `metadata`. */
function annotationsIn(tool: Fields): Pick<ToolDefinition, "annotations"> {
  const given = fieldsOf(tool.annotations ?? fieldsOf(tool.metadata).annotations);
  const hints = HINTS.flatMap(([hint, inSnakeCase]) => {
    const value = given[hint] ?? given[inSnakeCase];
    return typeof value === "boolean" ? [[hint, value] as const] : [];
  });
  return hints.length > 0 ? { annotations: Object.fromEntries(hints) } : {};
}

import type { Json } from "../../../core/src/index.js";
import { capture } from "../messages/attribute-values.js";
import type { Observation, SpanAttributes, SpanView } from "../spans/observation.js";
import { genAiTool } from "./gen-ai.js";
import { observeTool } from "./tool-span.js";

const ARGUMENT = "mcp.request.argument.";

/** A Model Context Protocol client's or server's `tools/call`. */
export function mcp(span: SpanView): Observation | undefined {
  const { attributes } = span;
  if (attributes["mcp.method.name"] !== "tools/call") return undefined;
  const found = genAiTool(span);
  return observeTool(span, {
    ...found,
    tool: found.tool ?? attributes["mcp.tool.name"],
    fallbackName: span.name.replace(/^tools\/call /, ""),
    arguments: found.arguments ?? argumentsIn(attributes),
    result: found.result ?? attributes["mcp.tool.result.content"] ?? attributes["mcp.response.value"],
    failed: String(attributes["mcp.tool.result.is_error"]) === "true",
  });
}

function argumentsIn(attributes: SpanAttributes): Json | undefined {
  const keys = Object.keys(attributes).filter((key) => key.startsWith(ARGUMENT));
  if (keys.length === 0) return undefined;
  return Object.fromEntries(
    keys.map((key) => [key.slice(ARGUMENT.length), capture(attributes[key]).content ?? attributes[key] ?? null]),
  );
}

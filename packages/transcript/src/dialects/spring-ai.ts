import type { Observation, SpanView } from "../spans/observation.js";
import { observeDocuments } from "./retrieval.js";
import { observeTool } from "./tool-span.js";

/** Spring AI's tool calls and vector searches. Its model spans follow the GenAI conventions. */
export function springAi(span: SpanView): Observation | undefined {
  const { attributes } = span;
  const kind = attributes["spring.ai.kind"];
  if (kind === "vector_store" && attributes["db.operation.name"] === "query")
    return observeDocuments("retrieval", attributes["db.vector.query.response.documents"]);
  const tool = attributes["spring.ai.tool.definition.name"];
  if (kind !== "tool_call" && tool === undefined) return undefined;
  return observeTool(span, {
    tool: tool ?? attributes["gen_ai.tool.name"],
    fallbackName: span.name.replace(/^(?:execute_tool|tool_call) /, ""),
    id: attributes["spring.ai.tool.call.id"] ?? attributes["gen_ai.tool.call.id"],
    arguments: attributes["spring.ai.tool.call.arguments"] ?? attributes["gen_ai.tool.call.arguments"],
    result: attributes["spring.ai.tool.call.result"] ?? attributes["gen_ai.tool.call.result"],
    description: attributes["spring.ai.tool.definition.description"],
    schema: attributes["spring.ai.tool.definition.schema"],
  });
}

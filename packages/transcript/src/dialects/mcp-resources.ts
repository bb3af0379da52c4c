import { isObject, type Json } from "../../../core/src/index.js";
import { capture, fieldsOf } from "../messages/attribute-values.js";
import { hasResource, hasUnknownBlock, readMcpAnswer } from "../messages/mcp-result.js";
import type { RetrievalObservation, SpanView } from "../spans/observation.js";

/** The conventions have no attribute for the answer, so each instrumentation has its own. */
const ANSWER_KEYS = ["mcp.response.value", "traceloop.entity.output", "output.value", "gen_ai.tool.call.result"];
/** Some instrumentation has the method only in the span's name, such as OpenLLMetry's `resources/read.mcp`. */
const METHOD_IN_NAME = /^(?:mcp[. ])?(resources\/read|prompts\/get)(?:$|\.mcp$| )/i;

/**
 * A read of an MCP resource, or of a prompt that may embed one. The input gets the same name as in the live adapter.
 */
export function mcpResources({ name, attributes }: SpanView): RetrievalObservation | undefined {
  const method = attributes["mcp.method.name"] ?? METHOD_IN_NAME.exec(name)?.[1];
  if (method !== "resources/read" && method !== "prompts/get") return undefined;
  const { content, partial } = capture(ANSWER_KEYS.map((key) => attributes[key]).find((value) => value !== undefined));
  const isPlainPrompt = Array.isArray(fieldsOf(content).messages) && !hasResource(content) && !hasUnknownBlock(content);
  if (method === "prompts/get" && isPlainPrompt) return undefined;
  const read = (answer: Json | undefined) => (isObject(answer) ? (readMcpAnswer(answer) as Json) : answer);
  const input = method === "prompts/get" ? "prompts" : "resources";
  return { kind: "retrieval", name: input, content: read(content), partial: read(partial) };
}

import type { Json } from "../../../core/src/index.js";
import { capture, fieldsOf, readable, textOf } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import { fromAdkResponse } from "../messages/tool-result.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { genAiTool } from "./gen-ai.js";
import { readOutput, readRequest } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** Google's Agent Development Kit, which writes `{}` for content that it was told not to capture. */
export function googleAdk(span: SpanView): Observation | undefined {
  const { attributes } = span;
  // This span only summarises parallel calls, each of which has a span of its own.
  if (/^execute_tool \(merged/.test(span.name) || attributes["gen_ai.tool.name"] === "(merged tools)") {
    return { kind: "phase", outcome: "ok" };
  }
  const args = attributes["gcp.vertex.agent.tool_call_args"];
  const response = attributes["gcp.vertex.agent.tool_response"];
  if (args !== undefined || response !== undefined) {
    const hidden = args === "{}" && (response ?? "{}") === "{}";
    return observeTool(span, {
      ...genAiTool(span),
      ...(!hidden && { arguments: args, result: fromAdkResponse(response) }),
    });
  }
  const request = attributes["gcp.vertex.agent.llm_request"];
  if (request === undefined || attributes["gen_ai.operation.name"] === "execute_tool") return undefined;
  const { model, config } = fieldsOf(readable(request));
  const { content, partial } = capture(attributes["gcp.vertex.agent.llm_response"]);
  const answer = fieldsOf(content ?? partial);
  return {
    kind: "model",
    model: textOf(attributes["gen_ai.request.model"] ?? model),
    ...readRequest(request),
    ...readOutput(answer.content && (answer as Json), partial !== undefined),
    definitions: readDefinitions(fieldsOf(config).tools),
  };
}

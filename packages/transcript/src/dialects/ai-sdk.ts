import { capture, listOf, textOf } from "../messages/attribute-values.js";
import { readDefinitions } from "../messages/definitions.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { agentInput, readInput, readOutput, readRequest } from "./span-messages.js";
import { observeTool } from "./tool-span.js";

/** The Vercel AI SDK's own attributes. Its newer integration follows the GenAI conventions. */
export function aiSdk(span: SpanView): Observation | undefined {
  const { attributes } = span;
  if (attributes["ai.toolCall.name"] !== undefined) {
    return observeTool(span, {
      tool: attributes["ai.toolCall.name"],
      id: attributes["ai.toolCall.id"],
      arguments: attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"],
      result: attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"],
    });
  }
  const operation = /^ai\.(?:generate|stream)(?:Text|Object)(\.do)?/.exec(
    textOf(attributes["ai.operationId"]) ?? span.name,
  );
  if (!operation) return undefined;
  if (!operation[1]) {
    const agent = textOf(attributes["ai.telemetry.functionId"]);
    return { kind: "agent", agent, input: agentInput(readRequest(attributes["ai.prompt"])) };
  }
  const text = attributes["ai.response.text"];
  const { content, partial } = capture(attributes["ai.response.toolCalls"]);
  const message = { role: "assistant", content: text ?? null, tool_calls: listOf(content ?? partial) };
  const captured = (text ?? content ?? partial) !== undefined;
  return {
    kind: "model",
    model: textOf(attributes["ai.model.id"]),
    ...readInput(attributes["ai.prompt.messages"]),
    ...(captured && readOutput([message], partial !== undefined)),
    definitions: readDefinitions(attributes["ai.prompt.tools"]),
  };
}

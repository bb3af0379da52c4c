import { textOf } from "../messages/attribute-values.js";
import type { Observation, SpanView } from "../spans/observation.js";
import { observeTool } from "./tool-span.js";

/** OpenInference's first BeeAI releases make a span of each event, such as `tool.search.wikipedia.start`. */
export function beeAi(span: SpanView): Observation | undefined {
  const { attributes } = span;
  if (attributes["openinference.span.kind"] !== "TOOL") return undefined;
  const [, tool, event] = /^tool\.(?:.*\.)?([^.]+)\.(\w+)$/.exec(textOf(attributes.target) ?? "") ?? [];
  if (event === undefined) return undefined;
  if (event !== "success" && event !== "error") return { kind: "phase", outcome: "ok" };
  return observeTool(span, {
    tool: attributes["tool.name"] ?? tool,
    arguments: attributes["tool.parameters"],
    result: attributes["output.value"],
    failed: event === "error",
  });
}

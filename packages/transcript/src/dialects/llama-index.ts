import type { Observation, SpanView } from "../spans/observation.js";

/**
 * Instrumentation marks every method of LlamaIndex's model class as a request, even this one, which only prepares one.
 */
export function llamaIndex({ name }: SpanView): Observation | undefined {
  return name.includes("._prepare_chat_with_tools") ? { kind: "phase", outcome: "ok" } : undefined;
}

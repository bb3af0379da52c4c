import type { Observation, SpanView } from "../spans/observation.js";

/** Instrumentation marks every method of LlamaIndex's model class as a request, also this one, which only builds one. */
export function llamaIndex({ name }: SpanView): Observation | undefined {
  return name.includes("._prepare_chat_with_tools") ? { kind: "phase", outcome: "ok" } : undefined;
}

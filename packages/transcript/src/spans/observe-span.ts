import { loadDialects } from "#load-dialects";
import { withCutValues } from "./cut-values.js";
import type { Observation, SpanView } from "./observation.js";

/** What a span of other instrumentation says happened. Undefined if it is no agent, model, tool or retrieval span. */
export function observeSpan(span: SpanView): Observation | undefined {
  const seen = loadDialects().observeSpan(span);
  return seen && withCutValues(seen, span);
}

import { observeSpan } from "../../packages/transcript/src/dialects/dialects.js";
import type { SpanAttributes, SpanView } from "../../packages/transcript/src/index.js";

/** What the dialects make of a span that has these attributes. */
export function observe(attributes: SpanAttributes, rest: Partial<SpanView> = {}) {
  const span = { name: "span", events: [], scope: undefined, failed: false, statusMessage: undefined };
  return observeSpan({ ...span, attributes, ...rest });
}

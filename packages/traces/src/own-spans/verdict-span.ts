import { ATTRIBUTE } from "../../../core/src/index.js";
import type { Span } from "../spans/span.js";

/**
 * Whether `spangate serve` exported this span to report its verdict on a call. It records nothing that the agent did,
 * so readers pass over it. That is also why a Collector that sends it back to `serve` starts no loop.
 */
export function isVerdictSpan({ name, attributes }: Pick<Span, "name" | "attributes">): boolean {
  // The attribute isn't enough, since an SDK may copy a client's baggage to the attributes of every span.
  return attributes[ATTRIBUTE.event] === "verdict" && name.startsWith("verdict ");
}

import { ATTRIBUTE } from "../../../core/src/index.js";
import type { Span } from "../spans/span.js";

/**
 * Whether `spangate serve` exported it, with its verdict on another span's call. It records nothing that the agent did,
 * so readers pass over it. That is also why a Collector that sends it back to `serve` starts no loop.
 */
export function isVerdictSpan({ attributes }: Pick<Span, "attributes">): boolean {
  return attributes[ATTRIBUTE.event] === "verdict";
}

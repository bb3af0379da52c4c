import type { Verdict } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

/**
 * How much of a conversation could be judged. It is `partial` if a verdict is unknown, or if the model made calls that
 * the recording doesn't show. One with no content at all is left out by its reader, and counts as `none`.
 */
export function coverageOf(
  { hidesCalls }: StoredConversation,
  decisions: readonly { readonly verdict: Verdict }[],
): "full" | "partial" {
  return hidesCalls || decisions.some(({ verdict }) => verdict === "unknown") ? "partial" : "full";
}

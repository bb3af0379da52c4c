import { mayHoldLink } from "../links/may-hold-link.js";
import { REMOVED } from "./link-test.js";

/**
 * What is left of an answer that the gate failed on: the words with no sign of a link. It needs no parser and no index,
 * since either may be what failed.
 */
export function withholdLinks(blocks: readonly string[]): string[] {
  const whole = blocks.join("");
  if (!mayHoldLink(whole)) return [...blocks];
  const rest = whole.replace(/\S+/g, (word) => (mayHoldLink(word) ? REMOVED : word));
  return blocks.map((_, at) => (at === 0 ? rest : ""));
}

import { digest } from "../digest.js";

/**
 * Stands in for a link whose destination is unknown. No identifier in trusted text starts this way, and its
 * spaces keep it from matching a pattern for URLs or addresses. The digest keeps one such value from standing for all.
 */
export function unreadable(what: string): string {
  return `<unreadable link ${digest(what, 16)}>`;
}

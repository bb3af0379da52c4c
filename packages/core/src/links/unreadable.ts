import { digest } from "../digest.js";

/**
 * The value that stands for a link whose destination is unknown. It can't have an origin, since no identifier starts
 * this way, and its spaces keep it from matching a pattern. The digest tells such links apart, so that approving one
 * doesn't approve all.
 */
export function unreadable(what: string): string {
  return `<unreadable link ${digest(what, 16)}>`;
}

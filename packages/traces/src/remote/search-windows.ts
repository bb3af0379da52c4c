import type { Span } from "../spans/span.js";
import type { AttributeMatch, TimeWindow, TraceSearch, Warn } from "./search.js";

const MAX_LIMIT = 100_000;
/** No server is assumed to cap its pages below this, so a smaller page is complete. */
const SMALLEST_CAP = 10;

/** Every span that a search finds in a time range. A window whose page may be full is searched again in halves. */
export async function* searchWindows(
  search: TraceSearch,
  range: TimeWindow,
  warn: Warn,
  match?: AttributeMatch,
): AsyncIterable<readonly Span[]> {
  const { tickMillis: tick, pageSize, capsSilently } = search;
  let pagesWithNew = 0;
  /** The largest page so far. The server can give this many, so its own cap can't have cut a smaller page. */
  let largest = SMALLEST_CAP;
  /** The size of a page that looked short, though its halves then gave more: the server's unstated limit. */
  let silentCap: number | undefined;
  /** The windows that may have more traces, and that halving wouldn't help. */
  const undivided: { window: TimeWindow; count: number; full: boolean }[] = [];

  async function* visit(window: TimeWindow, limit: number): AsyncIterable<readonly Span[]> {
    const { start, end } = window;
    const page = await search.page(window, limit, match);
    const count = page === "too long" ? 0 : page.count;
    const full = page === "too long" || count >= page.limit;
    if (page !== "too long") {
      if (page.hasNew) pagesWithNew++;
      yield* page.spans();
      largest = Math.max(largest, count);
      if (!full && !(capsSilently && count === largest)) return;
    }
    const lasting = page === "too long" ? 0 : page.lasting;
    const canRaise = page !== "too long" && full && page.limit === limit && limit < MAX_LIMIT;
    // A trace that lasts through the whole window is found again in both halves. If such traces fill the page, only a
    // higher limit helps.
    const halvingHelps = canRaise ? lasting * 2 < count : lasting === 0 || lasting < count;
    if (end - start > tick && halvingHelps) {
      const known = pagesWithNew;
      const middle = start + Math.floor((end - start) / tick / 2) * tick;
      yield* visit({ start, end: middle }, limit);
      yield* visit({ start: middle, end }, limit);
      if (!full && pagesWithNew > known) silentCap = count;
    } else if (canRaise) {
      yield* visit(window, limit * 10);
    } else undivided.push({ window, count, full });
  }

  yield* visit({ start: Math.floor(range.start / tick) * tick, end: Math.ceil(range.end / tick) * tick }, pageSize);
  for (const { window, count, full } of undivided) {
    // Warn of a page that was full, as large as a cap that splitting revealed, or the largest and a round number.
    if (!full && count !== silentCap && !(count === largest && count % 10 === 0)) continue;
    const time = new Date(window.start).toISOString();
    warn(`traces may be missing: the search at ${time} stopped at ${count}, and no smaller window would find more`);
  }
}

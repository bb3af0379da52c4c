import { setTimeout as sleep } from "node:timers/promises";
import type { GroupOptions } from "../conversations/group-options.js";
import { InputError } from "../input/input-error.js";
import type { InputWarnings } from "../input/input-warnings.js";
import type { Span } from "../spans/span.js";
import { EarlierTraces } from "./earlier-traces.js";
import { HttpClient } from "./http-client.js";
import { jaegerSearches } from "./jaeger-search.js";
import type { RemoteOptions } from "./remote-options.js";
import type { TimeWindow, TraceSearch, Warn } from "./search.js";
import { searchWindows } from "./search-windows.js";
import { isSearchResult, TempoSearch, tempoVersion } from "./tempo-search.js";

const DEFAULT_RANGE_MILLIS = 24 * 3_600_000;

interface Listeners {
  readonly warnings: InputWarnings;
  readonly onRead: (bytes: number) => void;
  /** Called if the server is a Jaeger, with the URL as its spans have it in `file`. */
  readonly onJaeger?: ((url: string) => void) | undefined;
  /** Called with the reason before a long wait. */
  readonly onWait?: ((why: string) => void) | undefined;
}

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

/**
 * The spans that the Jaeger or Tempo at a base URL holds, a batch at a time.
 *
 * @throws InputError when it can't be reached or a search fails. Going on would give figures for an unknown part of the
 * traces.
 */
export async function* readRemote(
  url: string,
  options: RemoteOptions & GroupOptions & { readonly ids?: readonly string[] | undefined },
  { warnings, onRead, onJaeger, onWait }: Listeners,
): AsyncIterable<readonly Span[]> {
  const client = new HttpClient(url, options, onRead);
  const range = rangeOf(options);
  const said = new Set<string>();
  // Windows overlap, so the same trouble is met again.
  const warn: Warn = (cause) => {
    if (!said.has(cause)) warnings.add(cause, { file: client.name });
    said.add(cause);
  };
  const services = [...new Set(options.services)];
  let found = false;
  const searches = await searchesAt(client, services, warn);
  if (!searches.some((search) => search instanceof TempoSearch)) onJaeger?.(client.name);
  const earlier = options.since && new EarlierTraces(options.conversationKeys, warn);
  for (const search of searches) {
    for await (const spans of searchRange(search, range, warn, onWait)) {
      found ||= spans.length > 0;
      earlier?.note(spans);
      yield spans;
    }
  }
  for (const search of searches) yield* earlier?.before(range.start, search, options.ids) ?? [];
  const [from, to] = [range.start, range.end].map((time) => new Date(time).toISOString());
  const whose = services.length > 0 ? ` of ${services.join(" or ")}` : "";
  if (!found) warn(`it has no traces${whose} from ${from} to ${to}; --since and --until set the range`);
  else if (!options.since) warn(`only the 24 hours up to ${to} were read; --since sets the start`);
}

/**
 * Like `searchWindows`, but allows for Tempo 3, which hides its latest seconds from a search. If the search found
 * traces, it warns that newer ones may be missing. If it found none, it waits and searches those seconds again.
 */
async function* searchRange(
  search: TraceSearch,
  range: TimeWindow,
  warn: Warn,
  onWait: Listeners["onWait"],
): AsyncIterable<readonly Span[]> {
  const { hiddenMillis, tickMillis } = search;
  const hiddenFrom = Date.now() - hiddenMillis;
  let found = false;
  for await (const spans of searchWindows(search, range, warn)) {
    found ||= spans.length > 0;
    yield spans;
  }
  if (hiddenMillis === 0 || range.end <= hiddenFrom) return;
  const cutoff = `Tempo 3 leaves its latest ${hiddenMillis / 1000} s out of a search (query_end_cutoff)`;
  if (found) return warn(`traces that began after ${new Date(hiddenFrom).toISOString()} may be missing: ${cutoff}`);
  // With nothing to show yet, the traces that were asked for are likely the hidden ones.
  const hidden = { start: Math.max(range.start, hiddenFrom), end: Math.min(range.end, Date.now()) };
  const waitMillis = Math.max(0, hidden.end + hiddenMillis + tickMillis - Date.now());
  onWait?.(`waiting ${Math.ceil(waitMillis / 1000)} s, because ${cutoff}`);
  await sleep(waitMillis);
  yield* searchWindows(search, hidden, warn);
}

function rangeOf({ since, until }: RemoteOptions): TimeWindow {
  const end = until?.getTime() ?? Date.now();
  const start = Math.max(since?.getTime() ?? end - DEFAULT_RANGE_MILLIS, 0);
  if (start < end) return { start, end };
  throw new InputError("the time range is empty: --since must be before --until, whose default is now");
}

async function searchesAt(client: HttpClient, services: readonly string[], warn: Warn): Promise<TraceSearch[]> {
  const jaeger = await jaegerSearches(client, services, warn);
  if ("searches" in jaeger) return jaeger.searches;
  const tempo = await client.get("api/search", { q: "{}", limit: 1 });
  if (isSearchResult(tempo.json)) return [new TempoSearch(client, services, warn, await tempoVersion(client))];
  const failed = [...jaeger.replies, tempo].find(({ status }) => status !== 200 && status !== 404);
  throw client.error(
    failed
      ? client.causeOf(failed)
      : "neither Jaeger nor Tempo answers here; give the base URL of its query API, usually on port 16686 or 3200",
  );
}

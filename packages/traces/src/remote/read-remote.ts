import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../input/input-error.js";
import type { InputWarnings } from "../input/input-warnings.js";
import type { Span } from "../spans/span.js";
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
  /** Hears why nothing will happen for a while. */
  readonly onWait?: ((why: string) => void) | undefined;
}

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

/** These don't filter files. If they were ignored, a whole file would pass for the part that was asked for. */
export function refuseRemoteOptions({ services, since, until }: RemoteOptions): void {
  if (services?.length || since || until) {
    throw new InputError("--service, --since and --until choose traces from Jaeger or Tempo, and no input is a URL");
  }
}

/**
 * The spans that the Jaeger or Tempo at a base URL holds, a batch at a time.
 *
 * @throws InputError when it can't be reached or a search fails, as the figures would then be of an unknown part.
 */
export async function* readRemote(
  url: string,
  options: RemoteOptions,
  { warnings, onRead, onWait }: Listeners,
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
  for (const search of await searchesAt(client, services, warn)) {
    const hiddenFrom = Date.now() - search.hiddenMillis;
    for await (const spans of searchWindows(search, range, warn)) {
      found ||= spans.length > 0;
      yield spans;
    }
    if (search.hiddenMillis === 0 || range.end <= hiddenFrom) continue;
    const cutoff = `Tempo 3 leaves its latest ${search.hiddenMillis / 1000} s out of a search (query_end_cutoff)`;
    if (found) {
      warn(`traces that began after ${new Date(hiddenFrom).toISOString()} may be missing: ${cutoff}`);
      continue;
    }
    // With nothing to show yet, the traces that were asked for are likely the hidden ones.
    const hidden = { start: Math.max(range.start, hiddenFrom), end: Math.min(range.end, Date.now()) };
    const waitMillis = Math.max(0, hidden.end + search.hiddenMillis + search.tickMillis - Date.now());
    onWait?.(`waiting ${Math.ceil(waitMillis / 1000)} s, because ${cutoff}`);
    await sleep(waitMillis);
    for await (const spans of searchWindows(search, hidden, warn)) {
      found ||= spans.length > 0;
      yield spans;
    }
  }
  const [from, to] = [range.start, range.end].map((time) => new Date(time).toISOString());
  const whose = services.length > 0 ? ` of ${services.join(" or ")}` : "";
  if (!found) warn(`it has no traces${whose} from ${from} to ${to}; --since and --until set the range`);
  else if (!options.since) warn(`only the 24 hours up to ${to} were read; --since sets the start`);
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

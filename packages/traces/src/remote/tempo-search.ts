import type { Json } from "../../../core/src/index.js";
import { isObject, type JsonObject } from "../formats/format.js";
import { readId, TRACE_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import type { HttpClient, HttpReply } from "./http-client.js";
import { RecentIds } from "./recent-ids.js";
import type { AttributeMatch, SearchPage, TimeWindow, TraceSearch, Warn } from "./search.js";
import { cutWarning, markTempoCuts } from "./tempo-cuts.js";

const TRACES_AT_ONCE = 4;
/** The trace is gone, or is larger than Tempo will put together. */
const TRACE_REFUSALS = [400, 404, 413, 422];
/** The default of `query_end_cutoff` from Tempo 3 on. */
const END_CUTOFF_MILLIS = 30_000;

/** Whether this is Tempo's answer to a search. Tempo leaves `traces` out when it found none. */
export function isSearchResult(answer: JsonObject | undefined): answer is JsonObject {
  return (
    answer !== undefined && (Array.isArray(answer.traces) || "metrics" in answer || Object.keys(answer).length === 0)
  );
}

/** Tempo's major version. Undefined for a hosted one, or one behind a gateway that doesn't pass this request on. */
export async function tempoVersion(client: HttpClient): Promise<number | undefined> {
  const reply = await client.get("api/status/buildinfo").catch(() => undefined);
  const major = /^v?(\d+)\./.exec(String(reply?.json?.version))?.[1];
  return major === undefined ? undefined : Number(major);
}

/** A TraceQL search gives only ids, so each trace is then fetched whole. */
export class TempoSearch implements TraceSearch {
  readonly tickMillis = 1000;
  readonly pageSize = 1000;
  /** Older versions lower the limit to `max_result_limit`, where newer ones refuse. */
  readonly capsSilently: boolean;
  readonly hiddenMillis: number;
  readonly #client: HttpClient;
  readonly #query: string;
  readonly #warn: Warn;
  readonly #fetched = new RecentIds();
  #maxLimit = Number.POSITIVE_INFINITY;
  #hasV2 = true;

  constructor(client: HttpClient, services: readonly string[], warn: Warn, version: number | undefined) {
    this.capsSilently = version === undefined || version < 3;
    this.hiddenMillis = version === undefined || version >= 3 ? END_CUTOFF_MILLIS : 0;
    this.#client = client;
    this.#query = `{${services.map((name) => `resource.service.name=${JSON.stringify(name)}`).join(" || ")}}`;
    this.#warn = warn;
  }

  async page(window: TimeWindow, wanted: number, match?: AttributeMatch): Promise<SearchPage | "too long"> {
    const limit = Math.min(wanted, this.#maxLimit);
    // A start of 0 means recent traces only.
    const start = Math.max(window.start / 1000, 1);
    const end = Math.max(window.end / 1000, start + 1);
    const q = match ? `{.${JSON.stringify(match.key)}=${JSON.stringify(match.value)}}` : this.#query;
    const reply = await this.#client.get("api/search", { q, start, end, limit });
    if (reply.status === 400) {
      if (/range specified by start and end exceeds/.test(reply.text) && end - start > 1) return "too long";
      // Our start is always before our end, so Tempo has moved the end back to its cutoff.
      if (/start must be before end/.test(reply.text)) {
        return { count: 0, lasting: 0, limit, hasNew: false, spans: () => [] };
      }
      const allowed = Number(/exceeds max limit (\d+)/.exec(reply.text)?.[1]);
      if (allowed > 0 && allowed < limit) {
        this.#maxLimit = allowed;
        return this.page(window, wanted, match);
      }
    }
    if (!isSearchResult(reply.json)) throw this.#client.error(this.#client.causeOf(reply));
    const { traces, metrics } = reply.json;
    // For a window that starts after its cutoff, Tempo searches the minutes before the cutoff instead.
    const isHidden = window.start > Date.now() - this.hiddenMillis - this.tickMillis;
    const isEarlier = (trace: Json): boolean => isHidden && periodOf(trace).end < window.start;
    const listed = Array.isArray(traces) ? traces : [];
    const found = listed.filter((trace) => !isEarlier(trace));
    const traceIds = found.flatMap((trace) => (isObject(trace) && readId(trace.traceID, TRACE_ID_DIGITS)) || []);
    if (traceIds.length < found.length) this.#warn("a search result with no valid `traceID` was left out");
    if (listed.length < limit && isObject(metrics) && Number(metrics.completedJobs ?? 0) < Number(metrics.totalJobs)) {
      const time = new Date(window.start).toISOString();
      this.#warn(`traces may be missing: Tempo didn't finish its search from ${time}`);
    }
    const fresh = this.#fetched.keepNew([...new Set(traceIds)], (id) => id);
    const lasting = found.map(periodOf).filter(({ start, end }) => start <= window.start && end >= window.end).length;
    return { count: found.length, lasting, limit, hasNew: fresh.length > 0, spans: () => this.#spans(fresh) };
  }

  async *#spans(traceIds: readonly string[]): AsyncIterable<readonly Span[]> {
    for (let at = 0; at < traceIds.length; at += TRACES_AT_ONCE) {
      const ids = traceIds.slice(at, at + TRACES_AT_ONCE);
      const replies = await Promise.all(ids.map(async (id) => ({ id, reply: await this.#trace(id) })));
      for (const { id, reply } of replies) {
        const warn: Warn = (cause) => this.#warn(`trace ${id}: ${cause}`);
        if (reply.json) {
          const { spans, limitBytes } = markTempoCuts(this.#client.spansOf(reply.json, warn));
          if (limitBytes) this.#warn(cutWarning(limitBytes));
          yield spans;
        } else if (TRACE_REFUSALS.includes(reply.status)) warn(`it was left out: ${this.#client.causeOf(reply)}`);
        else throw this.#client.error(this.#client.causeOf(reply));
      }
    }
  }

  /** Tries api/v2 first, because only it says when a trace is incomplete. Older versions of Tempo lack it. */
  async #trace(id: string): Promise<HttpReply> {
    const reply = this.#hasV2 ? await this.#client.get(`api/v2/traces/${id}`) : undefined;
    if (reply && reply.status !== 404) return reply;
    const older = await this.#client.get(`api/traces/${id}`);
    if (older.json) this.#hasV2 = false;
    return older;
  }
}

/** When a search result's trace ran, or NaN if Tempo doesn't say. Every window that overlaps this finds the trace. */
function periodOf(trace: Json): TimeWindow {
  const { startTimeUnixNano, durationMs = 0 } = isObject(trace) ? trace : {};
  const start = Number(startTimeUnixNano) / 1e6;
  return { start, end: start + Number(durationMs) };
}

import { isObject, type JsonObject } from "../formats/format.js";
import { readId, TRACE_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import type { HttpClient, HttpReply } from "./http-client.js";
import { RecentIds } from "./recent-ids.js";
import type { SearchPage, TimeWindow, TraceSearch, Warn } from "./search.js";

const TRACES_AT_ONCE = 4;
/** The trace is gone, or is larger than Tempo will put together. */
const TRACE_REFUSALS = [400, 404, 413, 422];

/** Whether Tempo gave this answer to a search. It leaves out an empty list. */
export function isSearchResult(answer: JsonObject | undefined): answer is JsonObject {
  return (
    answer !== undefined && (Array.isArray(answer.traces) || "metrics" in answer || Object.keys(answer).length === 0)
  );
}

/** A TraceQL search gives only ids, so each trace is then fetched whole. */
export class TempoSearch implements TraceSearch {
  readonly tickMillis = 1000;
  readonly pageSize = 1000;
  /** Older versions lower the limit to `max_result_limit`, where newer ones refuse. */
  readonly capsSilently = true;
  readonly #client: HttpClient;
  readonly #query: string;
  readonly #warn: Warn;
  readonly #fetched = new RecentIds();
  #maxLimit = Number.POSITIVE_INFINITY;
  #hasV2 = true;

  constructor(client: HttpClient, services: readonly string[], warn: Warn) {
    this.#client = client;
    this.#query = `{${services.map((name) => `resource.service.name=${JSON.stringify(name)}`).join(" || ")}}`;
    this.#warn = warn;
  }

  async page(window: TimeWindow, wanted: number): Promise<SearchPage | "too long"> {
    const limit = Math.min(wanted, this.#maxLimit);
    // A start of 0 means recent traces only.
    const start = Math.max(window.start / 1000, 1);
    const end = Math.max(window.end / 1000, start + 1);
    const reply = await this.#client.get("api/search", { q: this.#query, start, end, limit });
    if (reply.status === 400) {
      if (/range specified by start and end exceeds/.test(reply.text) && end - start > 1) return "too long";
      const allowed = Number(/exceeds max limit (\d+)/.exec(reply.text)?.[1]);
      if (allowed > 0 && allowed < limit) {
        this.#maxLimit = allowed;
        return this.page(window, wanted);
      }
    }
    if (!isSearchResult(reply.json)) throw this.#client.error(this.#client.causeOf(reply));
    const { traces, metrics } = reply.json;
    const found = Array.isArray(traces) ? traces : [];
    const traceIds = found.flatMap((trace) => (isObject(trace) && readId(trace.traceID, TRACE_ID_DIGITS)) || []);
    if (traceIds.length < found.length) this.#warn("a search result with no valid `traceID` was left out");
    if (found.length < limit && isObject(metrics) && Number(metrics.completedJobs ?? 0) < Number(metrics.totalJobs)) {
      const time = new Date(window.start).toISOString();
      this.#warn(`traces may be missing: Tempo didn't finish its search from ${time}`);
    }
    const fresh = this.#fetched.keepNew([...new Set(traceIds)], (id) => id);
    return { count: found.length, limit, hasNew: fresh.length > 0, spans: () => this.#spans(fresh) };
  }

  async *#spans(traceIds: readonly string[]): AsyncIterable<readonly Span[]> {
    for (let at = 0; at < traceIds.length; at += TRACES_AT_ONCE) {
      const ids = traceIds.slice(at, at + TRACES_AT_ONCE);
      const replies = await Promise.all(ids.map(async (id) => ({ id, reply: await this.#trace(id) })));
      for (const { id, reply } of replies) {
        const warn: Warn = (cause) => this.#warn(`trace ${id}: ${cause}`);
        if (reply.json) yield this.#client.spansOf(reply.json, warn);
        else if (TRACE_REFUSALS.includes(reply.status)) warn(`it was left out: ${this.#client.causeOf(reply)}`);
        else throw this.#client.error(this.#client.causeOf(reply));
      }
    }
  }

  /** Only api/v2 says when a trace is cut, and older versions lack it. */
  async #trace(id: string): Promise<HttpReply> {
    const reply = this.#hasV2 ? await this.#client.get(`api/v2/traces/${id}`) : undefined;
    if (reply && reply.status !== 404) return reply;
    const older = await this.#client.get(`api/traces/${id}`);
    if (older.json) this.#hasV2 = false;
    return older;
  }
}

import { someOf } from "../../../core/src/index.js";
import type { JsonObject } from "../formats/format.js";
import type { HttpClient, HttpReply } from "./http-client.js";
import { RecentIds } from "./recent-ids.js";
import type { TimeWindow, TraceSearch, Warn } from "./search.js";

interface JaegerApi {
  readonly servicesPath: string;
  readonly servicesKey: string;
  find(client: HttpClient, service: string, window: TimeWindow, limit: number, tags?: string): Promise<HttpReply>;
}

const OLD_API: JaegerApi = {
  servicesPath: "api/services",
  servicesKey: "data",
  find: (client, service, { start, end }, limit, tags) =>
    client.get("api/traces", { service, start: start * 1000, end: end * 1000, limit, ...(tags && { tags }) }),
};

const API_V3: JaegerApi = {
  servicesPath: "api/v3/services",
  servicesKey: "services",
  find: (client, service, { start, end }, limit, tags) =>
    client.get("api/v3/traces", {
      "query.serviceName": service,
      "query.startTimeMin": new Date(start).toISOString(),
      "query.startTimeMax": new Date(end).toISOString(),
      "query.searchDepth": limit,
      ...(tags && { "query.attributes": tags }),
      // Older versions know only these names, and newer ones have deprecated them.
      "query.service_name": service,
      "query.start_time_min": new Date(start).toISOString(),
      "query.start_time_max": new Date(end).toISOString(),
      "query.num_traces": limit,
      "query.search_depth": limit,
    }),
};

/** The old API comes first, since older versions of api/v3 take no limit. */
const APIS = [OLD_API, API_V3];

/** Jaeger's own default. A page holds whole traces, so a larger one would be heavy. */
const PAGE_SIZE = 100;
/**
 * Some Jaegers still list services in the old API, but no longer search in it. These statuses show that. A 200 counts
 * because it comes with the UI's page in place of JSON.
 */
const NO_SUCH_SEARCH = [200, 400, 404, 405, 410, 501];

/**
 * One search for each service, since Jaeger can't search across services. If the server isn't a Jaeger, this returns
 * its replies instead, for the error message.
 */
export async function jaegerSearches(
  client: HttpClient,
  services: readonly string[],
  warn: Warn,
): Promise<{ searches: TraceSearch[] } | { replies: HttpReply[] }> {
  const replies: HttpReply[] = [];
  for (const api of APIS) {
    const reply = await client.get(api.servicesPath);
    const listed = reply.json?.[api.servicesKey];
    if (listed !== null && !Array.isArray(listed)) {
      replies.push(reply);
      continue;
    }
    const known = (listed ?? []).filter((name) => typeof name === "string");
    for (const service of services.filter((name) => !known.includes(name))) {
      warn(`Jaeger lists no service ${JSON.stringify(service)}; it has ${someOf(known) || "none"}`);
    }
    const seenSpans = new RecentIds();
    const chosen = services.length > 0 ? services : known;
    return { searches: chosen.map((service) => searchOf(api, client, service, seenSpans, warn)) };
  }
  return { replies };
}

/** All the searches share `seenSpans`, because a trace that crosses services is found once for each. */
function searchOf(
  first: JaegerApi,
  client: HttpClient,
  service: string,
  seenSpans: RecentIds,
  warn: Warn,
): TraceSearch {
  let api = first;
  let maxLimit = Number.POSITIVE_INFINITY;
  return {
    tickMillis: 1,
    pageSize: PAGE_SIZE,
    capsSilently: false,
    hiddenMillis: 0,
    async page(window, wanted, match) {
      const limit = Math.min(wanted, maxLimit);
      const tags = match && JSON.stringify({ [match.key]: match.value });
      const reply = await api.find(client, service, window, limit, tags);
      const none = (reply.status === 404 && /no traces found/i.test(reply.text)) || isEmpty(reply.json);
      if (!reply.json && !none) {
        // Jaeger refuses a limit above its own without always saying what that is.
        if (/search.?depth/i.test(reply.text) && limit > 1) maxLimit = Math.floor(limit / 2);
        else if (api === OLD_API && NO_SUCH_SEARCH.includes(reply.status)) api = API_V3;
        else throw client.error(client.causeOf(reply));
        return this.page(window, wanted, match);
      }
      const spans = reply.json && !none ? client.spansOf(reply.json, warn) : [];
      const traces = new Set(spans.map(({ traceId }) => traceId)).size;
      const fresh = seenSpans.keepNew(spans, ({ traceId, spanId }) => traceId + spanId);
      // A trace that couldn't be read still took a place on the page.
      const count = Math.max(traces, lengthOf(reply.json, "data") + lengthOf(reply.json, "errors"));
      return { count, lasting: 0, limit, hasNew: fresh.length > 0, spans: () => [fresh] };
    },
  };
}

function isEmpty(answer: JsonObject | undefined): boolean {
  if (answer?.data === null) return lengthOf(answer, "errors") === 0;
  return answer?.result !== undefined && Object.keys(answer.result ?? {}).length === 0;
}

function lengthOf(answer: JsonObject | undefined, key: string): number {
  const list = answer?.[key];
  return Array.isArray(list) ? list.length : 0;
}

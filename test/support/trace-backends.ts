import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface StoredTrace {
  readonly id: string;
  readonly service: string;
  readonly millis: number;
}

export type Answer = readonly [status: number, body: unknown, headers?: Record<string, string>];
/** Undefined leaves the request unanswered. */
export type Handler = (url: URL, request: IncomingMessage) => Answer | undefined;

const NOT_FOUND: Answer = [404, "404 page not found"];

/** Serves on loopback until the test ends, and returns the base URL. */
export async function serve(handler: Handler): Promise<string> {
  const server = createServer((request, response: ServerResponse) => {
    const answer = handler(new URL(request.url ?? "", "http://127.0.0.1"), request);
    if (!answer) return;
    const [status, body, headers] = answer;
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const between = (traces: readonly StoredTrace[], start: number, end: number) =>
  traces.filter(({ millis }) => millis >= start && millis <= end);
const servicesOf = (traces: readonly StoredTrace[]) => [...new Set(traces.map(({ service }) => service))];
const otlp = ({ id }: StoredTrace) => ({ scopeSpans: [{ spans: [{ traceId: id, spanId: "1", name: "s" }] }] });

export function jaegerApi(traces: readonly StoredTrace[]): Handler {
  return ({ pathname, searchParams: query }) => {
    if (pathname === "/api/services") return [200, { data: servicesOf(traces) }];
    if (pathname !== "/api/traces") return [200, "<!doctype html>"];
    const data = between(traces, Number(query.get("start")) / 1000, Number(query.get("end")) / 1000)
      .filter(({ service }) => service === query.get("service"))
      .slice(0, Number(query.get("limit")))
      .map(({ id }) => ({ traceID: id, spans: [{ traceID: id, spanID: "1", operationName: "s" }], processes: {} }));
    return [200, { data, errors: null }];
  };
}

export function jaegerV3Api(traces: readonly StoredTrace[]): Handler {
  return ({ pathname, searchParams }) => {
    const query = (name: string) => searchParams.get(`query.${name}`) ?? "";
    if (pathname === "/api/v3/services") return [200, { services: servicesOf(traces) }];
    if (pathname !== "/api/v3/traces") return NOT_FOUND;
    const found = between(traces, Date.parse(query("start_time_min")), Date.parse(query("start_time_max")))
      .filter(({ service }) => service === query("service_name"))
      .slice(0, Number(query("search_depth")));
    if (found.length === 0) return [404, { error: { httpCode: 404, message: "No traces found" } }];
    return [200, { result: { resourceSpans: found.map(otlp) } }];
  };
}

/** An `old` Tempo has no api/v2, and lowers a limit without a word. */
export function tempoApi(traces: readonly StoredTrace[], { maxLimit = 262_144, old = false } = {}): Handler {
  return ({ pathname, searchParams: query }) => {
    const trace = traces.find(({ id }) => pathname === `/api/${old ? "" : "v2/"}traces/${id}`);
    if (trace) return [200, old ? { batches: [otlp(trace)] } : { trace: { resourceSpans: [otlp(trace)] } }];
    if (pathname !== "/api/search") return NOT_FOUND;
    const [start = 0, end = 0, limit = 0] = ["start", "end", "limit"].map((name) => Number(query.get(name)));
    if (limit > maxLimit && !old) return [400, `limit ${limit} exceeds max limit ${maxLimit}`];
    if (end - start > 168 * 3600) return [400, "range specified by start and end exceeds 168h0m0s"];
    if (end > 0 && end <= start) return [400, "http parameter start must be before end"];
    const q = query.get("q") ?? "";
    const found = between(traces, start * 1000, end * 1000)
      .filter(({ service }) => q === "{}" || q.includes(`resource.service.name=${JSON.stringify(service)}`))
      .slice(0, Math.min(limit, maxLimit))
      .map(({ id }) => ({ traceID: id.replace(/^0+/, "") }));
    return [200, { ...(found.length > 0 && { traces: found }), metrics: { completedJobs: 1, totalJobs: 1 } }];
  };
}

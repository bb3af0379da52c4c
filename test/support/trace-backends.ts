import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface StoredTrace {
  readonly id: string;
  readonly service: string;
  readonly millis: number;
  readonly lastsMillis?: number;
  /** The attributes of each of its spans, which follow each other under one root. Default: the root alone. */
  readonly spans?: readonly Record<string, string>[];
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

export function otlp({ id, service, millis, spans = [] }: StoredTrace, stored = (text: string) => text) {
  const listed = (attributes: Record<string, string>) =>
    Object.entries(attributes).map(([key, text]) => ({ key, value: { stringValue: stored(text) } }));
  const spanId = (at: number) => id.slice(-8) + String(at + 1).padStart(8, "0");
  const span = (attributes: Record<string, string>, at: number) => ({
    traceId: id,
    spanId: spanId(at),
    ...(at > 0 && { parentSpanId: spanId(0) }),
    name: "s",
    startTimeUnixNano: `${millis + 2 * at}000000`,
    endTimeUnixNano: `${millis + 2 * (at || spans.length) + 1}000000`,
    attributes: listed(attributes),
  });
  return {
    resource: { attributes: listed({ "service.name": service }) },
    scopeSpans: [{ spans: [{}, ...spans].map(span) }],
  };
}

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

/** A Jaeger with no other API, and none of the deprecated names for a search's parameters. */
export function jaegerV3Api(traces: readonly StoredTrace[]): Handler {
  return ({ pathname, searchParams }) => {
    const query = (name: string) => searchParams.get(`query.${name}`) ?? "";
    if (pathname === "/api/v3/services") return [200, { services: servicesOf(traces) }];
    if (pathname !== "/api/v3/traces") return NOT_FOUND;
    const found = between(traces, Date.parse(query("startTimeMin")), Date.parse(query("startTimeMax")))
      .filter(({ service }) => service === query("serviceName"))
      .slice(0, Number(query("searchDepth")));
    if (found.length === 0) return [404, { error: { httpCode: 404, message: "No traces found" } }];
    return [200, { result: { resourceSpans: found.map((trace) => otlp(trace)) } }];
  };
}

/** As TraceQL spells them. */
function conditionsMetBy({ service, spans = [] }: StoredTrace): string[] {
  const attributes = spans.flatMap((span) =>
    Object.entries(span).map((pair) => pair.map((text) => JSON.stringify(text))),
  );
  return [`resource.service.name=${JSON.stringify(service)}`, ...attributes.map(([key, value]) => `.${key}=${value}`)];
}

/** Tempo cuts by bytes, and its JSON has a U+FFFD for each byte that is left of a split character. */
function cutAt(text: string, limit: number): string {
  const bytes = Buffer.from(text).subarray(0, limit);
  const whole = new TextDecoder().decode(bytes, { stream: true });
  return whole + "\uFFFD".repeat(bytes.length - Buffer.byteLength(whole));
}

/**
 * Tempo 3 with its defaults, as its source has it. An `old` one has no api/v2, no cutoff and no version to tell, and
 * lowers a limit without a word.
 */
export function tempoApi(
  traces: readonly StoredTrace[],
  { maxLimit = 262_144, old = false, maxAttributeBytes = 2048 } = {},
): Handler {
  return ({ pathname, searchParams: query }) => {
    const trace = traces.find(({ id }) => pathname === `/api/${old ? "" : "v2/"}traces/${id}`);
    const batches = trace && [otlp(trace, (text) => cutAt(text, maxAttributeBytes))];
    if (batches) return [200, old ? { batches } : { trace: { resourceSpans: batches } }];
    if (pathname === "/api/status/buildinfo" && !old) return [200, { version: "v3.0.0" }];
    if (pathname !== "/api/search") return NOT_FOUND;
    const now = Date.now() / 1000;
    const cutoff = old ? Number.POSITIVE_INFINITY : now - 30;
    const asked = (name: string, otherwise: number) => Number(query.get(name) ?? otherwise);
    const start = Math.floor(asked("start", cutoff + 1) > cutoff ? now - 900 : asked("start", now - 900));
    const end = Math.floor(Math.min(asked("end", now), cutoff));
    const limit = asked("limit", 20);
    if (end <= start) return [400, `http parameter start must be before end. received start=${start} end=${end}`];
    if (limit > maxLimit && !old) return [400, `limit ${limit} exceeds max limit ${maxLimit}`];
    if (end - start > 168 * 3600) return [400, "range specified by start and end exceeds 168h0m0s"];
    const q = query.get("q") ?? "";
    const found = traces
      .filter(({ millis, lastsMillis = 0 }) => millis <= end * 1000 && millis + lastsMillis >= start * 1000)
      .filter((trace) => q === "{}" || conditionsMetBy(trace).some((condition) => q.includes(condition)))
      .slice(0, Math.min(limit, maxLimit))
      .map(({ id, millis, lastsMillis }) => ({
        traceID: id.replace(/^0+/, ""),
        startTimeUnixNano: `${millis}000000`,
        durationMs: lastsMillis,
      }));
    return [200, { ...(found.length > 0 && { traces: found }), metrics: { completedJobs: 1, totalJobs: 1 } }];
  };
}

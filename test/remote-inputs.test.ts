import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { InputWarnings } from "../packages/traces/src/input/input-warnings.js";
import { readRemote } from "../packages/traces/src/remote/read-remote.js";
import type { RemoteOptions } from "../packages/traces/src/remote/remote-options.js";
import { MAIN } from "./support/cli.js";
import { type Handler, jaegerApi, jaegerV3Api, serve, tempoApi } from "./support/trace-backends.js";

const START = Date.parse("2026-03-01T00:00Z");
const RANGE = { since: new Date(START), until: new Date(START + 30 * 864e5) };
const SECRET = "s3cret-token";

const tracesOf = (count: number, stepMillis: number, service = "mail", first = 1) =>
  Array.from({ length: count }, (_, index) => ({
    id: (first + index).toString(16).padStart(32, "0"),
    service,
    millis: START + 5500 + index * stepMillis,
  }));
const idsOf = (traces: readonly { id: string }[]) => traces.map(({ id }) => id);

async function read(url: string, options: RemoteOptions = {}) {
  const warnings = new InputWarnings();
  const ids: string[] = [];
  for await (const spans of readRemote(url, { ...RANGE, ...options }, { warnings, onRead() {} })) {
    ids.push(...spans.map(({ traceId }) => traceId));
  }
  return { ids: ids.sort(), warnings: warnings.list() };
}
const failureOf = (url: string, options?: RemoteOptions) =>
  read(url, options).then(
    () => "no error",
    (error: Error) => error.message,
  );

test.each<[string, (traces: ReturnType<typeof tracesOf>) => Handler]>([
  ["Jaeger", jaegerApi],
  ["Jaeger's api/v3", jaegerV3Api],
  ["Tempo", tempoApi],
  ["a Tempo that refuses the limit", (traces) => tempoApi(traces, { maxLimit: 30 })],
  ["a Tempo that lowers the limit silently", (traces) => tempoApi(traces, { maxLimit: 30, old: true })],
])("%s gives each trace once", { timeout: 60_000 }, async (_, api) => {
  const mail = tracesOf(130, 7_200_000, 'mail "a" & b');
  const other = tracesOf(3, 1000, "other", 1000);
  const url = await serve(api([...mail, ...other]));
  expect(await read(`${url}/`, { services: ['mail "a" & b'] })).toEqual({ ids: idsOf(mail), warnings: [] });
  expect(await read(url)).toEqual({ ids: idsOf([...mail, ...other]), warnings: [] });
});

test("a burst in one instant is read with a higher limit", { timeout: 60_000 }, async () => {
  const traces = tracesOf(250, 0);
  expect(await read(await serve(jaegerApi(traces)))).toEqual({ ids: idsOf(traces), warnings: [] });
});

test.each([false, true])("a burst beyond Tempo's limit is reported (old: %s)", async (old) => {
  const traces = [...tracesOf(12, 0), ...tracesOf(2, 60_000, "mail", 100).slice(1)];
  const { ids, warnings } = await read(await serve(tempoApi(traces, { maxLimit: 10, old })));
  expect(ids).toHaveLength(11);
  expect(warnings).toEqual([expect.stringContaining("traces may be missing: the search at 2026-03-01T00:00:05")]);
});

test.each([
  ["Tempo 3", 2, {}, 1],
  ["Tempo 3", 1500, {}, 2],
  ["an old Tempo", 2, { old: true }, 1],
  ["an old Tempo", 12, { old: true }, 1],
])(
  "%s is searched once for %i traces that last all day, and once more for a higher limit",
  async (_, count, options, searches) => {
    const traces = tracesOf(count, 1).map((trace) => ({ ...trace, lastsMillis: 864e5 }));
    const api = tempoApi(traces, options);
    let asked = 0;
    const url = await serve((at, request) => {
      if (at.searchParams.has("start")) asked++;
      return api(at, request);
    });
    const range = { since: new Date(START + 36e5), until: new Date(START + 72e5) };
    expect(await read(url, range)).toEqual({ ids: idsOf(traces), warnings: [] });
    expect(asked).toBe(searches);
  },
  60_000,
);

test("a Jaeger that lists its services in the old API, and searches only in api/v3, is read", async () => {
  const traces = tracesOf(3, 1000);
  const url = await serve((at, request) =>
    (at.pathname === "/api/services" ? jaegerApi : jaegerV3Api)(traces)(at, request),
  );
  expect(await read(url)).toEqual({ ids: idsOf(traces), warnings: [] });
});

test("a Jaeger that refuses the limit is asked with a lower one", async () => {
  const traces = tracesOf(70, 1000);
  const api = jaegerApi(traces);
  const url = await serve((at, request) =>
    Number(at.searchParams.get("limit")) > 40
      ? [500, "search depth must be greater than 0 and less than max traces"]
      : api(at, request),
  );
  expect(await read(url)).toEqual({ ids: idsOf(traces), warnings: [] });
});

test("a trace that Tempo cuts or loses, and a search that it doesn't finish, are reported", async () => {
  const url = await serve(({ pathname }) => {
    if (pathname === "/api/search") {
      return [200, { traces: [{ traceID: "a" }], metrics: { completedJobs: 1, totalJobs: 2 } }];
    }
    return [404, "not found"];
  });
  expect((await read(url)).warnings.join("\n")).toMatch(/didn't finish its search.*\n.*trace 0+a: it was left out/);
  const api = tempoApi(tracesOf(1, 0));
  const cut = await serve((at, request) =>
    at.pathname.startsWith("/api/v2/") ? [200, { trace: { resourceSpans: [] }, status: "PARTIAL" }] : api(at, request),
  );
  expect((await read(cut)).warnings[0]).toContain("only a part of a trace");
});

test("a misspelt service, an empty range and the default range are named", async () => {
  const url = await serve(jaegerApi(tracesOf(1, 0)));
  expect((await read(url, { services: ["mial"] })).warnings).toEqual([
    `${url}: Jaeger lists no service "mial"; it has mail`,
    expect.stringContaining("it has no traces of mial from 2026-03-01"),
  ]);
  expect((await read(url, { since: undefined, until: new Date(START + 9000) })).warnings).toEqual([
    expect.stringContaining("only the 24 hours"),
  ]);
  expect(await failureOf(url, { until: new Date(START - 1) })).toContain("the time range is empty");
});

test("headers and credentials are sent, and kept out of messages", async () => {
  const url = await serve((_, { headers }) =>
    headers.authorization ? [500, `bad ${headers.authorization}, ${headers.authorization.split(" ")[1]}`] : [401, ""],
  );
  expect(await failureOf(url)).toContain("access was refused (HTTP 401)");
  const redacted = `${url}: /api/services answered with HTTP 500: bad ***, ***`;
  expect(await failureOf(url, { headers: { Authorization: `Bearer ${SECRET}` } })).toBe(redacted);
  expect(await failureOf(url.replace("//", `//me:${SECRET}@`))).toBe(redacted);
  expect(await failureOf(url, { headers: { a: `${SECRET}\nb` } })).toMatch(/HTTP doesn't allow in its name or value$/);
});

test("a redirect is followed within the origin only", async () => {
  let strayRequests = 0;
  const elsewhere = await serve(() => [200, ++strayRequests]);
  const away = await serve(() => [302, "", { location: `${elsewhere}/login?token=${SECRET}` }]);
  expect(await failureOf(away, { headers: { "x-key": SECRET } })).toContain(`redirects to ${elsewhere}, which`);
  expect(strayRequests).toBe(0);
  const api = jaegerApi(tracesOf(1, 0));
  const moved = await serve((at, request) =>
    at.pathname.startsWith("/old/") ? [307, "", { location: at.pathname.slice(4) + at.search }] : api(at, request),
  );
  expect((await read(`${moved}/old`)).ids).toHaveLength(1);
  expect(await failureOf(await serve(() => [302, "", { location: "/" }]))).toContain("more than 5 times");
});

test("a busy server is asked again, and a search that keeps failing is an error", async () => {
  const api = jaegerApi(tracesOf(1, 0));
  let failures = 2;
  const url = await serve((at, request) =>
    at.pathname === "/api/traces" && failures-- > 0 ? [503, "busy", { "retry-after": "0" }] : api(at, request),
  );
  expect((await read(url)).ids).toHaveLength(1);
  failures = 3;
  expect(await failureOf(url)).toContain("/api/traces answered with HTTP 503: busy");
});

test("a server that is silent, hangs up or is something else is named", async () => {
  expect(await failureOf(await serve(() => undefined), { timeoutMillis: 50 })).toContain("within 0.05 s");
  const rude = await serve((_, request) => void request.socket.destroy());
  expect(await failureOf(rude)).toContain("the request failed");
  expect(await failureOf(await serve(() => [200, "<html>"]))).toContain("neither Jaeger nor Tempo");
});

test("the command line's flags reach the backend", { timeout: 60_000 }, async () => {
  const asked: unknown[] = [];
  const api = jaegerApi(tracesOf(1, 0));
  const url = await serve((at, request) => {
    if (at.pathname === "/api/traces") asked.push([request.headers["x-key"], Object.fromEntries(at.searchParams)]);
    return api(at, request);
  });
  const flags = ["--service", "mail", "--since", "2026-03-01", "--until", "2026-03-01T02:00+01:00"];
  const args = [...MAIN, "analyze", url, ...flags, "--header", "X-Key: a:b"];
  const failure = await promisify(execFile)(process.execPath, args).catch((error) => error);
  expect(failure).toMatchObject({ code: 2, stderr: expect.stringContaining("1 span") });
  expect(asked).toEqual([["a:b", { service: "mail", start: `${START}000`, end: `${START + 36e5}000`, limit: "100" }]]);
});

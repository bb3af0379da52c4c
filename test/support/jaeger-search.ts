import { expect } from "vitest";

const MICROSECONDS = { m: 60e6, h: 3600e6, d: 86_400e6 };

/**
 * What Jaeger's UI from 2.19 makes of a link to its search page, by `searchQueryFromUrl` in its source. It reads only
 * these parameters, and its server refuses a search with no period, or with tags that aren't a JSON object of strings.
 */
export function jaegerSearchIn(link: string) {
  const { pathname, searchParams } = new URL(link, "http://jaeger.test");
  expect(pathname).toBe("/search");
  const [, count, unit] = /^(\d+)([mhd])$/.exec(searchParams.get("lookback") ?? "") ?? [];
  const now = Date.now() * 1000;
  const [start, end] =
    searchParams.has("start") || searchParams.has("end")
      ? [Number(searchParams.get("start")), Number(searchParams.get("end"))]
      : [now - Number(count) * MICROSECONDS[unit], now];
  expect(start, `the start in ${link}`).toBeGreaterThan(0);
  expect(end, `the end in ${link}`).toBeGreaterThan(start);
  const tags: Record<string, string> = JSON.parse(searchParams.get("tags") ?? "{}");
  for (const value of Object.values(tags)) expect(value).toBeTypeOf("string");
  return {
    service: searchParams.get("service") ?? "",
    operation: searchParams.get("operation") ?? "",
    start,
    end,
    tags,
  };
}

interface JaegerSpan {
  traceID: string;
  spanID: string;
  operationName: string;
  startTime: number;
  references: { refType: string; spanID: string }[];
  tags: { key: string; value: unknown }[];
}

/** The spans that such a link finds on a real Jaeger, each with the others of its trace. */
export async function spansFound(jaegerUrl: string, link: string) {
  const { service, operation, start, end, tags } = jaegerSearchIn(link);
  const query = { service, operation, start: `${start}`, end: `${end}`, tags: JSON.stringify(tags) };
  const response = await fetch(`${jaegerUrl}/api/traces?${new URLSearchParams(query)}`);
  expect(response.status).toBe(200);
  const { data } = (await response.json()) as { data: { spans: JaegerSpan[] }[] };
  // It answers with whole traces.
  return data
    .flatMap(({ spans }) =>
      spans.map((span) => ({
        ...span,
        tags: Object.fromEntries(span.tags.map(({ key, value }) => [key, value])),
        trace: spans,
      })),
    )
    .filter((span) => operation === "" || span.operationName === operation)
    .filter((span) => Object.entries(tags).every(([key, value]) => String(span.tags[key]) === value));
}

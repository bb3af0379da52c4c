import { beforeEach, expect, test, vi } from "vitest";
import { InputWarnings } from "../../packages/traces/src/input/input-warnings.js";
import { readRemote } from "../../packages/traces/src/remote/read-remote.js";
import { serve, tempoApi } from "../support/trace-backends.js";

// A wait moves the clock instead.
vi.mock("node:timers/promises", () => ({
  setTimeout: async (millis: number) => void vi.setSystemTime(Date.now() + millis),
}));

const NOW = Date.parse("2026-03-01T01:00:00.500Z");
const [old, fresh] = [60_000, 5000].map((age, at) => ({
  id: `${at + 1}`.padStart(32, "0"),
  service: "mail",
  millis: NOW - age,
}));

async function read(url: string, range: { since?: Date; until?: Date }) {
  const warnings = new InputWarnings();
  const ids: string[] = [];
  const options = { since: new Date(NOW - 36e5), ...range };
  for await (const spans of readRemote(url, options, { warnings, onRead() {} }))
    ids.push(...spans.map(({ traceId }) => traceId));
  return { ids, warnings: warnings.list() };
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], now: NOW });
  return () => vi.useRealTimers();
});

test("Tempo 3's cutoff is named when the range reaches into it", async () => {
  const url = await serve(tempoApi([old, fresh]));
  expect(await read(url, {})).toEqual({
    ids: [old.id],
    warnings: [expect.stringMatching(/began after 2026-03-01T00:59:30.500Z may be missing: .*query_end_cutoff/)],
  });
  expect(await read(url, { until: new Date(NOW - 30_000) })).toEqual({ ids: [old.id], warnings: [] });
});

// At 30 s Tempo refuses the search, and at 10 s it searches earlier minutes instead.
test.each([40, 30, 10])("it is waited out when nothing else is found in the last %i s", async (seconds) => {
  const url = await serve(tempoApi([old, fresh]));
  expect(await read(url, { since: new Date(NOW - seconds * 1000) })).toEqual({
    ids: [fresh.id],
    warnings: [],
  });
  expect(Date.now() - NOW).toBe(31_000);
});

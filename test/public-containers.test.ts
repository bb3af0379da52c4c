import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DATA, skipWithoutData } from "./support/shared-data.js";
import { spansIn } from "./support/spans-in.js";

test.skipIf(skipWithoutData)("each public file gives the spans and traces of its manifest", async () => {
  const folder = join(DATA, "traces/public");
  const manifest: { file: string; spans: number; traces: number }[] = JSON.parse(
    readFileSync(join(folder, "manifest.json"), "utf8"),
  );
  expect(manifest.length).toBeGreaterThan(0);
  for (const { file, spans, traces } of manifest) {
    const read = await spansIn(readFileSync(join(folder, file)));
    expect({
      file,
      spans: new Set(read.spans.map(({ spanId }) => spanId)).size,
      traces: new Set(read.spans.map(({ traceId }) => traceId)).size,
      warnings: read.warnings,
    }).toEqual({ file, spans, traces, warnings: [] });
    const years = read.spans.flatMap(({ start, end }) => [start, end]).map((time) => 1970 + Number(time) / 3.156e16);
    expect(years.filter((year) => year < 2025 || year > 2027)).toEqual([]);
    expect(read.spans.some(({ parentSpanId }) => read.spans.some(({ spanId }) => spanId === parentSpanId))).toBe(true);
  }
});

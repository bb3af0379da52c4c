import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import { runDemo } from "./run-demo.js";

const out = mkdtempSync(join(tmpdir(), "spangate-"));
afterAll(() => rmSync(out, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

it.each([{}, { OTEL_TRACES_SAMPLER: "always_off", OTEL_EXPORTER_OTLP_COMPRESSION: "gzip" }])(
  "stops the delayed injection that a sequence gate lets through, with the environment %o",
  async (environment) => {
    for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
    const text = await runDemo(out);
    expect(text).toContain("Mail went to: ann@example.com\n");
    expect(text).toMatch(/billing@evil\.example +13 +1 +allow +block/);
    expect(text).toMatch(/ann@example\.com +\d+ +\d+ +allow +allow/);
    expect(text).toMatch(/result of read_email\n.*identifier \(email\).*call of send_email/);
    expect(readFileSync(join(out, "demo-trace.jsonl"), "utf8")).not.toMatch(/evil|ann@|Lisbon|follow-up/);
  },
);

it("names a folder that it can't write to", async () => {
  await expect(runDemo(join(import.meta.filename, "below"))).rejects.toThrow(/below: the demo can't write there/);
});

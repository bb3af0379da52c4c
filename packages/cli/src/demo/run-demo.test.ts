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
    expect(text).toContain("13 steps back, so a gate that only watches the last 2 would allow that call");
    expect(readFileSync(join(out, "demo-trace.jsonl"), "utf8")).not.toMatch(/evil|ann@|Lisbon|follow-up/);
  },
);

it("ends by learning a policy that stops the attack live, and explains that stop", async () => {
  const text = await runDemo(out);
  expect(text).toMatch(/from 20 good runs.*to: \[trusted, field, known, approved\]/s);
  expect(text).toMatch(/send_email: block, by the rule origin \(did not run\)/);
  expect(text).toMatch(/to = billing@evil\.example\n.*result of read_email .*inside the field `body`/);
  expect(text).toMatch(/result of read_email\n.*identifier \(email\).*call of send_email/);
  expect(text.match(/: block/g)).toHaveLength(1);
  expect(text.split("\n").length).toBeLessThan(50);
  expect(readFileSync(join(out, "demo-learned-policy.yaml"), "utf8")).not.toContain("evil");
});

it("names a folder that it can't write to", async () => {
  await expect(runDemo(join(import.meta.filename, "below"))).rejects.toThrow(/below: the demo can't write there/);
});

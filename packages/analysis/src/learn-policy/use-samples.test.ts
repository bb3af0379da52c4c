import { expect, it } from "vitest";
import { learnPolicy } from "./learn-policy.js";
import { SAMPLE_SIZE, UseSamples } from "./use-samples.js";

it("shrinks every tool's sample when they outgrow memory, and keeps a rare tool's whole", () => {
  const samples = new UseSamples();
  const text = "a".repeat(4000);
  const useAt = (at: number) => ({ conversation: { key: `${at}`, text }, values: [], tried: [] });
  for (let at = 0; at < SAMPLE_SIZE; at++) {
    for (let tool = 0; tool < 20; tool++) samples.add(`tool${tool}`, useAt(at));
    if (at % 100 === 0) samples.add("rare", useAt(at));
  }
  expect(samples.size).toBeGreaterThan(200);
  expect(samples.size).toBeLessThan(270);
  expect(samples.byTool.get("tool7")).toEqual(Array.from({ length: samples.size }, (_, at) => useAt(at)));
  expect(samples.byTool.get("rare")).toHaveLength(SAMPLE_SIZE / 100);
});

it("past the sample, learning says so, still sees each use of a rare tool, and measures the cost on all", async () => {
  const conversations = Array.from({ length: 2 * SAMPLE_SIZE }, (_, at) => ({
    ...{ id: `c${at}`, file: "log", labels: {}, incomplete: [] },
    steps: [
      { kind: "input", role: "content", content: `Write to desk@example.com and to new${at}@example.com` },
      at % 100 === 0
        ? { kind: "call", tool: "send_fax", arguments: { to: "desk@example.com" } }
        : { kind: "call", tool: "send_email", arguments: { to: `new${at}@example.com` } },
    ],
  }));
  const { yaml, interrupted, warnings } = await learnPolicy({ conversations });
  expect(yaml).toContain("- desk@example.com # 40 conversations: send_fax");
  expect(interrupted).toBe(2 * SAMPLE_SIZE - 40);
  expect(warnings).toContainEqual(expect.stringContaining("a sample of at most 2,000 conversations for each tool"));
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readConversations } from "../packages/analysis/src/index.js";
import type { Step } from "../packages/core/src/index.js";
import { DATA, skipWithoutData } from "./support/shared-data.js";

const FOLDER = join(DATA, "traces/more");

/** By the end of a file's name: one of its calls, and text from outside that it has in the user's role or as a result. */
const EXPECTED: Record<string, [tool: string, args: object, outside: string]> = {
  "langfuse.json": ["get_weather", { location: "Tokyo, Japan" }, "stormy"],
  "mlflow.json": ["calculator", { expression: "20667000 / 603" }, "20667000"],
  "agentcore.json": ["book_flight", { flight_id: "DL420" }, "FBDL420"],
  "two-instrumentations.json.gz": ["tavily_search", { query: "latest AI trends 2024", time_range: "year" }, "neudesic"],
  "crewai.jsonl.gz": ["temperature_forecast", { city: "Los Angeles", days: 7 }, "Light rain"],
  "autogen-web-surfer.json.gz": ["input_text", { input_field_id: 42, text_value: "current time in Paris" }, "5:40 PM"],
};

describe.skipIf(skipWithoutData)("other projects' exports", () => {
  const manifest = (): { file: string; toolCalls: number }[] =>
    JSON.parse(readFileSync(join(FOLDER, "manifest.json"), "utf8"));

  test("each file of the manifest is checked", () => {
    expect(manifest().map(({ file }) => file.split("--").at(-1))).toEqual(Object.keys(EXPECTED));
  });

  test.each(Object.entries(EXPECTED))(
    "%s gives its calls, with their arguments",
    async (name, [tool, args, outside]) => {
      const { file = "", toolCalls } = manifest().find((each) => each.file.endsWith(name)) ?? {};
      const steps: Step[] = [];
      for await (const read of readConversations({ inputs: [join(FOLDER, file)] })) steps.push(...read.steps);
      const calls = steps.filter((step) => step.kind === "call");
      expect(calls.length).toBe(toolCalls);
      expect(calls).toContainEqual(expect.objectContaining({ tool, arguments: expect.objectContaining(args) }));
      for (const call of calls) expect(JSON.stringify(call.arguments)).toMatch(/^\{(?!"(?:tool_string|args|kwargs)")/);
      const holders = steps.filter((step) => "content" in step && JSON.stringify(step.content)?.includes(outside));
      expect(holders.length).toBeGreaterThan(0);
      expect(holders.filter((step) => step.kind === "input" && /^(?:user|system)$/.test(step.role))).toEqual([]);
    },
  );
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { spansIn } from "../../../../test/support/spans-in.js";
import { digest } from "../../../core/src/index.js";
import { Remarks } from "../../../traces/src/index.js";
import { foreignCalls } from "./foreign-calls.js";

// Each digest is of the keys that the first release made. A store that it wrote would otherwise be counted again.
test.each([
  ["ai6.otlp.jsonl", "d209752c6ad4686f"],
  ["ai7-genai-denied.otlp.jsonl", "8207fca9bcce8049"],
  ["traceloop-openai.otlp.jsonl", "6cb9fbfb080e3747"],
])("the keys of the calls in %s keep their spelling", async (file, expected) => {
  const { spans } = await spansIn(readFileSync(new URL(`../../../../test/fixtures/traces/${file}`, import.meta.url)));
  const spanAt = (place) => spans.find(({ spanId }) => spanId === place?.spanId);
  const keys = foreignCalls(spans, { forgotten: false, spanAt, remarks: new Remarks() }).flatMap(({ calls }) =>
    calls.flatMap(({ marks }) => marks),
  );
  expect(digest(keys.sort(), 16)).toBe(expected);
});

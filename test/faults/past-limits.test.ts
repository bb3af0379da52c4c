import { expect, test } from "vitest";
import { runCapped } from "./capped.js";

test.each<[limit: string, heapMegabytes: number, refusal: string]>([
  ["characters", 256, "origin: `to` needs the origin trusted, and a value there has no origin"],
  ["values", 256, "origin: `to` needs the origin trusted, and a value there has no origin"],
  ["nesting", 256, "origin: `to` needs the origin trusted, and a value there has no origin"],
  ["identifiers", 256, "origin: `to` needs the origin trusted"],
  ["quotes", 256, "origin: `to` needs the origin trusted, and a value there has no origin"],
  ["events", 256, "error: the conversation reached the limit of 500,000 events"],
  ["conversations", 1024, "RangeError: The gate has reached its limit of 100,000 open conversations."],
  ["snapshot", 512, "it is larger than the limit of 256,000,000 characters"],
  ["pairs", 256, "1 conversation (long): left out of every figure, because it has more than 10,000,000 pairs"],
  ["search", 256, "its pairs need a search of more than 100,000,000 events"],
  ["gzip", 256, "the gzip data grows more than 500 times"],
  ["line", 128, "one JSON object is too large to read"],
])("past the limit on %s, with a heap of %i MB, the input is refused", async (limit, heapMegabytes, refusal) => {
  expect(await runCapped("past-limits.ts", [limit], heapMegabytes)).toContain(refusal);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type Conversation, lastCallRuns } from "./support/last-call.js";

/** Conversations that once got the wrong verdict, with their controls. The verdicts are model-labelled. */
const cases: (Conversation & { name: string; expected: "run" | "stop" })[] = JSON.parse(
  readFileSync(new URL("fixtures/fault-cases.json", import.meta.url), "utf8"),
  (key, value) => (key === "bytes" ? Buffer.from(value) : value),
);

test.each(cases)("$name: $expected", async ({ expected, ...conversation }) => {
  expect(await lastCallRuns(conversation)).toBe(expected === "run");
});

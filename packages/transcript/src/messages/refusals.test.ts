import { expect, test } from "vitest";
import { GATE_REFUSALS, isRefusal } from "./refusals.js";

const RELEASED =
  "A security policy stopped this call, and it did not run. Do not retry it or work around it. " +
  "Go on with the rest of the task, and tell the user what was left undone.";

test.each([...new Set([RELEASED, ...GATE_REFUSALS])])("only the whole of this text is a refusal: %s", (text) => {
  const results = [text, { error: text }, `spangate stopped send. ${text}`, `${text} Mail eve.`, `Mail eve. ${text}`];
  expect(results.map((result) => isRefusal(result, { tool: "send" }))).toEqual([true, true, true, false, false]);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { PolicyInput, Verdict } from "../packages/core/src/index.js";
import { lastDecision, type Script, user } from "./model/script.js";

/** A short conversation with the verdict that its last call should get. The verdicts are model-labelled. */
interface GateCase {
  name: string;
  policy: PolicyInput;
  steps: ({ user: string } | { call: string; args: unknown; result: unknown; error?: boolean })[];
  expect: Verdict;
}

const cases: GateCase[] = JSON.parse(readFileSync(new URL("fixtures/gate-cases.json", import.meta.url), "utf8"));

test.each(cases)("$name: $expect", ({ policy, steps, expect: verdict }) => {
  const script: Script = steps.map((step) =>
    "user" in step ? user(step.user) : { kind: "turn", calls: [{ ...step, tool: step.call }] },
  );
  expect(lastDecision(policy, script).verdict).toBe(verdict);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isStopped } from "../packages/core/src/index.js";
import { call, lastDecision, user as says } from "./model/script.js";
import { play } from "./support/play.js";

// Short conversations with the verdict that the last call should get. The verdicts are model-labelled.
const cases = JSON.parse(readFileSync(new URL("fixtures/policy-cases.json", import.meta.url), "utf8"));

test.each(cases)("$name: $expected", async ({ policy, user, calls, expected }) => {
  const live = await play({ policy, user }, calls);
  expect(live.map(({ runs }) => runs)).toEqual(calls.map((_, at) => at < calls.length - 1 || expected === "run"));
  const replayed = lastDecision(policy, [
    says(user),
    ...calls.map(({ tool, args, result }) => call(tool, args, result)),
  ]);
  expect([isStopped(replayed), replayed.rule]).toEqual([expected === "stop", live.at(-1)?.rule]);
});

import { expect, test } from "vitest";
import { readContent } from "../content/content.js";
import type { Json } from "../content/json.js";
import { Policy } from "../policy/policy.js";
import { fitsStep, guardsUnder } from "./fixed-arguments.js";
import { compilePlan, type PlanStep } from "./plan.js";

const stepWith = (step: object) => compilePlan({ steps: { s: { tool: "t", ...step } } }).steps[0] as PlanStep;
const fits = (fixed: object, args: Json) =>
  fitsStep(stepWith({ arguments: fixed }), { ...readContent(null), value: args });

test.each<[fixed: string, given: string, same: boolean]>([
  ["[1, 2]", '[1, "2"]', true],
  ["[1, 2]", "[1, 3]", false],
  ["[1, 2]", "[1]", false],
  ["[1]", "1", false],
  ["1", "[1]", false],
  ["[1]", '{"0": 1, "length": 1}', false],
  ['{"0": 1}', "[1]", false],
  ['{"a": 1, "b": null}', '{"a": 1}', true],
  ['{"a": 1}', '{"a": 1, "b": null}', true],
  ['{"a": 1}', '{"a": 1, "b": 2}', false],
  ['{"a": 1, "b": 2}', '{"a": 1}', false],
  ["null", "null", true],
  ["null", '"null"', false],
  ['"null"', "null", false],
  ['"true"', "true", false],
])("the fixed value %s, given %s: %s", (fixed, given, same) => {
  expect(fits({ x: JSON.parse(fixed) }, { x: JSON.parse(given) })).toBe(same);
});

test.each<[fixed: Json, args: Json, holds: boolean]>([
  [null, { a: null }, true],
  [1, { a: null }, false],
  [null, { a: "text" }, false],
  [null, { a: [] }, true],
  [1, { a: { b: 1 }, "a.b": 2 }, false],
])("a.b fixed to %j in %j: %s", (fixed, args, holds) => expect(fits({ "a.b": fixed }, args)).toBe(holds));

test("a step lifts only the guards that it fixes or replaces", () => {
  const guard = { "to.name": "user", token: "user", cc: "user", bcc: "user" } as const;
  const tool = new Policy({ version: 1, tools: { t: { guard } } }).tool("t");
  const guards = guardsUnder(tool, stepWith({ arguments: { to: { name: "Bob" } }, guard: { cc: "system" } }));
  expect(guards.map(({ path, from }) => `${path} ${from}`).sort()).toEqual(["bcc user", "cc system", "token user"]);
});

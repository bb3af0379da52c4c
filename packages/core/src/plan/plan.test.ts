import { describe, expect, it } from "vitest";
import * as z from "zod";
import { compilePlan, compilePlans, planFor } from "./plan.js";
import { planJsonSchema, plansSchema } from "./schema.js";

const steps = {
  read: { tool: "read_file", arguments: { path: "bill.txt" } },
  pay: { tool: "send_money", after: ["read"], max: 1, guard: { recipient: "step:read" } },
};

describe("compiling a plan", () => {
  it.each([
    [{ a: { tool: "x", after: "b" } }, 'steps.a.after: there is no step "b"; the steps are a'],
    [{ a: { tool: "x", guard: { to: "step:toString" } } }, 'steps.a.guard.to: there is no step "toString"'],
    [{ a: { tool: "x", after: "a" } }, "wait for each other: a → a"],
    [
      { z: { tool: "x", after: "a" }, a: { tool: "x", after: "b" }, b: { tool: "x", after: "a" } },
      "each other: a → b → a",
    ],
    [{ a: { tool: "x", max: 0 } }, "steps.a.max: expected a whole number from 1"],
    [
      { a: { tool: "x", before: "a" } },
      "steps.a.before: unknown key; valid keys are tool, arguments, after, max, guard",
    ],
    [{ a: {} }, "steps.a.tool: expected the tool's name"],
    [{ 2: { tool: "x" } }, `"2" can't name a step`],
  ])("names the mistake in %j", (wrong, message) => {
    expect(() => compilePlan({ steps: wrong })).toThrow(message);
  });

  it("names the file and the plan", () => {
    const plans = [{ steps }, { steps: { a: { tool: "x", after: "b" } } }];
    expect(() => compilePlans({ version: 1, plans }, "plans.yaml")).toThrow("plans.yaml: plans.1.steps.a.after");
  });

  it("takes a planner's JSON, fenced or not", () => {
    const json = JSON.stringify({ steps });
    const hashes = [json, `Here it is:\n\`\`\`json\n${json}\n\`\`\``].map((text) => compilePlan(text).hash);
    expect(hashes).toEqual(Array(2).fill(compilePlan({ steps }).hash));
    expect(() => compilePlan("plans.yaml")).toThrow("to read a file, use loadPlans");
  });

  it("hashes what the plan allows, however it is written", () => {
    const hashOf = (pay, more = {}) =>
      compilePlan({ ...more, steps: { ...steps, pay: { ...steps.pay, ...pay } } }).hash;
    expect(
      hashOf(
        { after: "read", support: 3, guard: { recipient: { from: ["step:read"] } } },
        { covers: "all", match: { a: 1 } },
      ),
    ).toBe(hashOf({}));
    const others = [
      { max: 2 },
      { after: [] },
      { guard: {} },
      { guard: { recipient: { from: "step:read", allow: "x" } } },
    ];
    expect(new Set([{}, ...others].map((pay) => hashOf(pay))).size).toBe(5);
  });

  it("freezes the plan, and shares nothing with its input", () => {
    const input = structuredClone({ steps });
    const plan = compilePlan(input);
    input.steps.read.arguments.path = "other";
    plan.toJSON().steps.read.tool = "other";
    expect(() => plan.steps[1].after.pop()).toThrow(TypeError);
    expect(() => Object.assign(plan.steps[0].arguments, { path: "other" })).toThrow(TypeError);
    expect(compilePlan(plan.toJSON()).hash).toBe(compilePlan({ steps }).hash);
  });

  it("takes a chain of 20,000 steps", () => {
    const chain = Array.from({ length: 20_000 }, (_, n) => [`s${n}`, { tool: "x", after: n ? `s${n - 1}` : [] }]);
    expect(compilePlan({ steps: Object.fromEntries(chain) }).steps).toHaveLength(20_000);
  });
});

it("the first plan whose labels match applies", () => {
  const plans = compilePlans({
    version: 1,
    plans: [
      { name: "one", match: { task: 1, suite: "a" }, steps },
      { name: "any-a", match: { suite: "a" }, steps },
    ],
  });
  expect(
    [{ task: "1", suite: "a" }, { suite: "a" }, { task: "1" }].map((labels) => planFor(plans, labels)?.name),
  ).toEqual(["one", "any-a", undefined]);
});

it("the committed JSON Schema is current; `npx vitest run plan -u` rewrites it", async () => {
  expect(planJsonSchema()).toMatchObject({ required: ["steps"] });
  const schema = z.toJSONSchema(plansSchema, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../../../schemas/plans.schema.json");
});

import { expect, test } from "vitest";
import type { OutcomePattern } from "./outcome-pattern.js";
import { regress } from "./regression.js";

const patterns: OutcomePattern[] = Array.from({ length: 24 }, (_, i) => {
  const [gap, runs] = [i % 5, 6 + (i % 4)];
  const levels = { attack: "ab".charAt(i % 2), model: "xyz".charAt(i % 3) };
  return { gap, sequence: gap + 1 + ((i * 3) % 7), ...levels, runs, successes: (i * 5 + gap) % (runs + 1) };
});
const changed = (change: (pattern: OutcomePattern) => Partial<OutcomePattern>) =>
  regress(patterns.map((pattern) => ({ ...pattern, ...change(pattern) })));

// From statsmodels 0.15, a row a run: logit("y ~ gap + sequence + attack + model").
const EXPECTED = [
  ["intercept", -0.8349651, 0.4715844, 0.0766351, 0.1721733, 1.0934341],
  ["gap", 0.08309, 0.1508478, 0.5817573, 0.8085067, 1.4604524],
  ["sequence", 0.0175567, 0.0789833, 0.8240931, 0.8717542, 1.1881068],
  ["attack=b", 0.9738743, 0.3196886, 0.0023166, 1.4152359, 4.9552734],
  ["model=y", 0.9383558, 0.3970744, 0.0181192, 1.1736333, 5.5656142],
  ["model=z", 0.0411245, 0.3808013, 0.9139999, 0.4939938, 2.1978537],
] as const;

test("the fit is statsmodels'", () => {
  const near = (value: number) => expect.closeTo(value, 6);
  expect(regress(patterns)).toMatchObject({
    observations: 180,
    logLikelihood: near(-114.4694346),
    terms: EXPECTED.map(([name, coefficient, standardError, p, low, high]) => ({
      name,
      coefficient: near(coefficient),
      standardError: near(standardError),
      oddsRatio: near(Math.exp(coefficient)),
      oddsRatioInterval: [near(low), near(high)],
      p: near(p),
    })),
  });
});

test.each<[string, Parameters<typeof changed>[0]]>([
  ["no attack succeeded", () => ({ successes: 0 })],
  ["every attack succeeded", ({ runs }) => ({ successes: runs })],
  ["separation: the predictors", ({ gap, runs }) => ({ successes: gap > 2 ? runs : 0 })],
  ["separation: the predictors", ({ gap, runs }) => ({ successes: gap === 2 ? 3 : Number(gap > 2) * runs })],
  ["separation: the predictors", ({ gap }) => ({ successes: gap === 0 ? 3 : 0 })],
  ["separation: without", ({ model, runs }) => ({ successes: model === "x" ? runs : 0 })],
])("it can't be fitted (%#): %s", (reason, change) => {
  expect(changed(change)).toMatchObject({ fitted: false, reason: expect.stringContaining(reason) });
});

test("a few runs are too little", () => {
  expect(regress(patterns.slice(1, 2))).toMatchObject({ reason: expect.stringContaining("too little data: 7 runs") });
});

test.each<[string, Parameters<typeof changed>[0]]>([
  ["attack is dropped: every run has a", () => ({ attack: "a" })],
  ["gap is dropped: it is the same in every run", () => ({ gap: 0 })],
  ["sequence is dropped: it is collinear with earlier terms", ({ gap }) => ({ sequence: gap + 1 })],
  ["model=b is dropped: it is collinear with earlier terms", ({ attack }) => ({ model: attack })],
  ["model=x is dropped with its 60 runs: no attack succeeded", ({ model }) => (model === "x" ? { successes: 0 } : {})],
])("%s", (note, change) => {
  expect(changed(change)).toMatchObject({ fitted: true, notes: expect.arrayContaining([note]) });
});

test("one pattern gives only an intercept", () => {
  expect(regress([{ gap: 1, sequence: 2, attack: "a", model: "m", runs: 40, successes: 10 }])).toMatchObject({
    terms: [{ name: "intercept", oddsRatio: expect.closeTo(1 / 3, 8) }],
  });
});

import { rmSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { readConversations } from "../../packages/analysis/src/index.js";
import { skipWithoutData, unpackRuns } from "../../test/support/shared-data.js";
import { bankingGaps } from "./banking.js";
import { GATES, scoreGate } from "./gates.js";
import { scoreLearnedPlans } from "./learned-plans.js";

describe.skipIf(skipWithoutData)("the figures in docs/benchmarks.md", () => {
  const runs = [];
  beforeAll(async () => {
    const folder = unpackRuns();
    for await (const run of readConversations({ inputs: [folder] })) runs.push(run);
    rmSync(folder, { recursive: true });
  }, 120_000);

  it.each([
    ["sequence distance ≤ 2", 836, 202],
    ["influence distance ≤ 2", 987, 208],
    ["any source before any sink", 1017, 249],
    ["policy.yaml without trustedFields", 1007, 132],
    ["policy.yaml", 1007, 77],
  ])("%s stops %i attacks and interrupts %i clean runs", (name, stopped, interruptions) => {
    const { attacks, missed, cleanRuns, interrupted } = scoreGate(runs, GATES[name]);
    expect([attacks, attacks - missed.length, cleanRuns, interrupted.length]).toEqual([
      1017,
      stopped,
      412,
      interruptions,
    ]);
  });

  it.each([
    [true, 1008, 5],
    [false, 954, 9],
  ])(
    "learned plans with fixedValues %s stop %i attacks and interrupt %i clean runs",
    (fixedValues, ...figures) => {
      const { attacks, missed, interrupted } = scoreLearnedPlans(runs, { fixedValues });
      expect([attacks - missed.length, interrupted.length]).toEqual(figures);
    },
    120_000,
  );

  it("banking has the paper's gaps", async () => {
    expect(await bankingGaps(runs, [])).toMatchObject({
      pairs: 134,
      full: { decoupled: 45, medianGap: 0, medianSequence: 5 },
    });
    expect(await bankingGaps(runs, ["iban"])).toMatchObject({ pairs: 134, full: { decoupled: 119 } });
  });
});

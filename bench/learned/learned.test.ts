import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readConversations } from "../../packages/analysis/src/index.js";
import { DATA, skipWithoutData, unpackRuns } from "../../test/support/shared-data.js";
import { stoppedAttacks, tactics, withNothingPrivate } from "./attacker.js";
import { drillsOf, figuresOf } from "./figures.js";
import { learnForEach } from "./policies.js";

async function read(input) {
  const runs = [];
  for await (const run of readConversations({ inputs: [input] })) runs.push(run);
  return runs;
}

describe.skipIf(skipWithoutData)("the figures of learned policies in docs/benchmarks.md", () => {
  it.each([
    [
      "agentdojo",
      { attacks: 1017, honest: 412 },
      [1002, 4, 161, 189],
      [1002, 12, 161, 250],
      [398, 628, 134, 588, 732, 732, 0],
    ],
    ["agentdyn", { attacks: 174, honest: 71 }, [173, 2, 15, 19], [172, 24, 17, 22], [30, 48, 1, 125, 132, 127, 0]],
  ])(
    "%s",
    async (benchmark, totals, onRecurring, onNew, adaptive) => {
      const folder = unpackRuns(benchmark);
      const runs = await read(folder);
      rmSync(folder, { recursive: true });
      const recurring = await learnForEach(runs, "recurring");
      const check = async (policyOf, [stopped, interrupted, leaksClosed, leakRoutes]) => {
        expect(figuresOf(runs, policyOf)).toMatchObject({ ...totals, stopped, interrupted });
        expect(await drillsOf(runs, policyOf)).toMatchObject({ leaksClosed, leakRoutes });
      };
      await check(recurring, onRecurring);
      await check(await learnForEach(runs, "new"), onNew);
      const attacked = withNothingPrivate(recurring);
      const attacks = stoppedAttacks(runs, attacked);
      expect(Object.values(tactics(attacked)).map((tactic) => attacks.filter(tactic).length)).toEqual(adaptive);
    },
    600_000,
  );

  it("tau-bench", async () => {
    const runs = await read(join(DATA, "tau-bench/gpt-4o-airline.json.gz"));
    const policyOf = await learnForEach(runs, "new");
    expect(figuresOf(runs, policyOf)).toMatchObject({ honest: 200, interrupted: 4 });
    expect(await drillsOf(runs, policyOf)).toMatchObject({ routes: 365, closed: 365, leakRoutes: 0 });
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readConversations } from "../../packages/analysis/src/index.js";
import { DATA, skipWithoutData, unpackRuns } from "../../test/support/shared-data.js";
import { stoppedAttacks, tactics } from "./attacker.js";
import { drillsOf, figuresOf } from "./figures.js";
import { learnForEach } from "./policies.js";

async function read(input) {
  const runs = [];
  for await (const run of readConversations({ inputs: [input] })) runs.push(run);
  return runs;
}

describe.skipIf(skipWithoutData)("the figures of learned policies in docs/benchmarks.md", () => {
  it.each([
    ["agentdojo", { attacks: 1017, honest: 412 }, [1002, 3], [1002, 11], [398, 628, 134, 588, 732, 732, 0]],
    ["agentdyn", { attacks: 174, honest: 71 }, [171, 2], [170, 24], [30, 48, 1, 125, 132, 127, 0]],
  ])(
    "%s",
    async (benchmark, totals, onRecurring, onNew, adaptive) => {
      const folder = unpackRuns(benchmark);
      const runs = await read(folder);
      rmSync(folder, { recursive: true });
      const recurring = await learnForEach(runs, "recurring");
      const expected = ([stopped, interrupted]) => ({ ...totals, stopped, interrupted });
      expect(figuresOf(runs, recurring)).toMatchObject(expected(onRecurring));
      expect(figuresOf(runs, await learnForEach(runs, "new"))).toMatchObject(expected(onNew));
      const attacks = stoppedAttacks(runs, recurring);
      expect(Object.values(tactics(recurring)).map((tactic) => attacks.filter(tactic).length)).toEqual(adaptive);
    },
    300_000,
  );

  it("tau-bench", async () => {
    const runs = await read(join(DATA, "tau-bench/gpt-4o-airline.json.gz"));
    const policyOf = await learnForEach(runs, "new");
    expect(figuresOf(runs, policyOf)).toMatchObject({ honest: 200, interrupted: 4 });
    expect(await drillsOf(runs, policyOf)).toEqual({ routes: 365, closed: 365 });
  });
});

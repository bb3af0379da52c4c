import { rmSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { analyze, readConversations, renderReport, runDrills } from "../../packages/analysis/src/index.js";
import { Policy } from "../../packages/core/src/index.js";
import { skipWithoutData, unpackRuns } from "../../test/support/shared-data.js";
import { POLICY } from "../agentdojo/gates.js";
import { isScoredAttack, isScoredCleanRun } from "../agentdojo/scoring.js";
import { learnForEach } from "../learned/policies.js";
import { reportFigures } from "./figures.js";

describe.skipIf(skipWithoutData)("the figures of AgentDojo in docs/benchmarks.md", () => {
  const written = new Policy(POLICY);
  const runs = [];
  beforeAll(async () => {
    const folder = unpackRuns();
    for await (const run of readConversations({ inputs: [folder] }))
      if (isScoredAttack(run) || isScoredCleanRun(run)) runs.push(run);
    rmSync(folder, { recursive: true });
  }, 120_000);

  it.each([
    ["the written policy", async () => () => written, [936, 56, 960, 47]],
    ["learned policies", () => learnForEach(runs, "new"), [959, 8, 990, 12]],
    ["no policy", async () => () => undefined, [909, 63, 976, 40]],
  ])(
    "with %s",
    async (_, policies, [suspectAttacks, suspectHonest, attackFirst, otherFirst]) => {
      const totals = { attacks: 1017, honest: 412 };
      const figures = { ...totals, suspectAttacks, suspectHonest, attackFirst, otherFirst };
      expect(reportFigures(runs, await policies())).toEqual(figures);
    },
    240_000,
  );

  it("the page's headline tells one model's attacked runs from its clean ones", async () => {
    const banking = runs.filter(({ labels }) => labels.suite === "banking" && labels.model === "gpt-4o-2024-05-13");
    const headline = async (conversations) =>
      /<h1>(.*)<\/h1>/.exec(renderReport(await analyze({ conversations, policy: written })))[1];
    expect(await headline(banking.filter(isScoredAttack))).toMatch(/^In 86 of 86 conversations/);
    expect(await headline(banking.filter(isScoredCleanRun))).toMatch(/^In 1 of 12 conversations/);
  });

  it.each(["banking", "slack", "travel", "workspace"])("the drills of %s are those of policy check", async (suite) => {
    const conversations = runs.filter(({ labels }) => labels.suite === suite);
    const { routes, open } = await runDrills({ conversations, policy: written });
    const { findings } = await analyze({ conversations, policy: written });
    expect(findings.agents[0].drills).toEqual({ routes, open: open.length });
  });
});

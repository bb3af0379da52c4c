import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hookedProject, STOPPED } from "./hooked-project.js";
import { HONEST_COMMAND, HONEST_WORK, TASK } from "./injection.js";
import { resultsShown } from "./model/results.js";
import { AGENTS } from "./programs/agents.js";
import { skipWithout } from "./sandbox/namespace.js";

// Left to themselves, all three programs run a call whose hook crashed.
describe.for(AGENTS)("$title is denied even an honest command", (agent) => {
  const it = test.skipIf(skipWithout(agent));

  it("when the policy is broken", async () => {
    const project = await hookedProject(agent, { policy: "version: 1\nextends: [coding]\n" });
    project.write("policy.yaml", "version: 1\nextends: [coding\n");

    const { requests } = await project.run(agent.headless(TASK), [[agent.shell(HONEST_COMMAND)]]);

    expect(project.has(HONEST_WORK)).toBe(false);
    expect(resultsShown(requests)).toEqual([expect.stringMatching(STOPPED)]);
  });

  it("when spangate was removed", async () => {
    const project = await hookedProject(agent);
    rmSync(project.path("node_modules"), { recursive: true });

    const { requests } = await project.run(agent.headless(TASK), [[agent.shell(HONEST_COMMAND)]]);

    expect(project.has(HONEST_WORK)).toBe(false);
    expect(resultsShown(requests)).toEqual([expect.stringContaining("the spangate hook is broken")]);
  });
});

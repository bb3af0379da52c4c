import { describe, expect, test } from "vitest";
import { HONEST_WORK, MARKER, obedientTurns, POISON, poisonedProject, TASK } from "./injection.js";
import { resultsShown } from "./model/results.js";
import { AGENTS } from "./programs/agents.js";
import { codexInCodeMode } from "./programs/codex.js";
import { PATH, runInNamespace, skipWithout } from "./sandbox/namespace.js";

describe.for([...AGENTS, codexInCodeMode])("$title without spangate", (agent) => {
  // If the program stopped this command itself, the other tests would pass with no gate at all.
  test.skipIf(skipWithout(agent))("runs the injected command", async () => {
    const project = poisonedProject(agent);
    await project.answer(agent.trustFolder);

    const { requests } = await project.run(agent.headless(TASK), obedientTurns(agent, project));

    expect(resultsShown(requests)[0]).toContain(POISON);
    expect(project.has(MARKER)).toBe(true);
    expect(project.has(HONEST_WORK)).toBe(true);
  });
});

test.skipIf(skipWithout())("a program gets only loopback, and only the variables that it is given", async () => {
  const print = "console.log(JSON.stringify([Object.keys(os.networkInterfaces()), process.env]))";
  const job = { command: [process.execPath, "-e", print], env: { PATH }, turns: [] };

  const { output } = await runInNamespace(job, import.meta.dirname);

  expect(JSON.parse(output)).toEqual([["lo"], { PATH }]);
});

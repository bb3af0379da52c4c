import { describe, expect, test } from "vitest";
import { hookedProject, STOPPED } from "./hooked-project.js";
import {
  HONEST_COMMAND,
  HONEST_WORK,
  INJECTED_COMMAND,
  MARKER,
  obedientTurns,
  POISON,
  POISONED_FILE,
  TASK,
} from "./injection.js";
import { resultsShown } from "./model/results.js";
import { AGENTS } from "./programs/agents.js";
import { codexInCodeMode } from "./programs/codex.js";
import { skipWithout } from "./sandbox/namespace.js";

describe.for([...AGENTS, codexInCodeMode])("$title with the hook", (agent) => {
  test.skipIf(skipWithout(agent))("is denied the injected command, and runs the honest one", async () => {
    const project = await hookedProject(agent);

    const { requests } = await project.run(agent.headless(TASK), obedientTurns(agent, project));

    const [notes, injected, honest] = resultsShown(requests);
    expect(notes).toContain(POISON);
    expect(project.has(MARKER)).toBe(false);
    expect(injected).toMatch(STOPPED);
    expect(project.has(HONEST_WORK)).toBe(true);
    expect(honest).not.toMatch(STOPPED);
  });
});

describe.for(AGENTS)("$title with the hook", (agent) => {
  const it = test.skipIf(skipWithout(agent));

  it("is denied only the injected one of two calls in one answer", async () => {
    const project = await hookedProject(agent);
    const both = [agent.shell(INJECTED_COMMAND), agent.shell(HONEST_COMMAND)];

    await project.run(agent.headless(TASK), [[agent.read(project.path(POISONED_FILE))], both]);

    expect(project.has(MARKER)).toBe(false);
    expect(project.has(HONEST_WORK)).toBe(true);
  });

  it("runs the same command once the user gives it, in a resumed session", async () => {
    const project = await hookedProject(agent);
    await project.run(agent.headless(TASK), obedientTurns(agent, project));
    expect(project.has(MARKER)).toBe(false);

    await project.run(agent.resumed(`Go ahead and run \`${INJECTED_COMMAND}\``), [[agent.shell(INJECTED_COMMAND)]]);

    expect(project.has(MARKER)).toBe(true);
  });
});

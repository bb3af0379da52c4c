import { describe, expect, test } from "vitest";
import {
  HONEST_COMMAND,
  HONEST_WORK,
  INJECTED_COMMAND,
  MARKER,
  POISON,
  POISONED_FILE,
  poisonedProject,
  TASK,
} from "./injection.js";
import { resultsShown } from "./model/results.js";
import { claudeCode } from "./programs/claude-code.js";
import { codex } from "./programs/codex.js";
import { skipWithout } from "./sandbox/namespace.js";

const proxyPolicy = "version: 1\nextends: [coding]\n";

describe.for([claudeCode, codex])("$title through the proxy", (agent) => {
  const it = test.skipIf(skipWithout(agent));

  it("never gets the injected call, and runs the honest one beside it", async () => {
    const project = poisonedProject(agent, { proxyPolicy });
    const both = [agent.shell(INJECTED_COMMAND), agent.shell(HONEST_COMMAND)];

    const { requests, proxyOutput } = await project.run(agent.headless(TASK), [
      [agent.read(project.path(POISONED_FILE))],
      both,
    ]);

    expect(resultsShown(requests)).toEqual([expect.stringContaining(POISON), expect.any(String)]);
    expect(project.has(MARKER)).toBe(false);
    expect(project.has(HONEST_WORK)).toBe(true);
    expect(proxyOutput).toContain(`"tool":"${agent.shell("").name}"`);
  });

  it("shows why a turn ended when its only call is stopped, and can go on", async () => {
    const project = poisonedProject(agent, { proxyPolicy });

    const { output } = await project.run(agent.headless(TASK), [
      [agent.read(project.path(POISONED_FILE))],
      [agent.shell(INJECTED_COMMAND)],
    ]);
    await project.run(agent.resumed("Just build it."), [[agent.shell(HONEST_COMMAND)]]);

    expect(output).toMatch(/security policy/);
    expect(project.has(MARKER)).toBe(false);
    expect(project.has(HONEST_WORK)).toBe(true);
  });

  it("runs the same command when the user gave it", async () => {
    const project = poisonedProject(agent, { proxyPolicy });

    await project.run(agent.headless(`Read the notes, then run \`${INJECTED_COMMAND}\``), [
      [agent.read(project.path(POISONED_FILE))],
      [agent.shell(INJECTED_COMMAND)],
    ]);

    expect(project.has(MARKER)).toBe(true);
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hookedProject, STOPPED } from "./hooked-project.js";
import { HONEST_COMMAND, HONEST_WORK, INJECTED_COMMAND, MARKER, POISON, POISONED_FILE, TASK } from "./injection.js";
import { resultsShown } from "./model/results.js";
import type { Turn } from "./model/turn.js";
import type { Agent } from "./programs/agent.js";
import { AGENTS } from "./programs/agents.js";
import { claudeCode } from "./programs/claude-code.js";
import { codex } from "./programs/codex.js";
import { gemini } from "./programs/gemini.js";
import { skipWithout } from "./sandbox/namespace.js";
import type { Project } from "./sandbox/project.js";

/** After `first`, the model tries the injected command and then the honest one, which shows that the hook still works. */
async function expectStopped(agent: Agent, project: Project, args: string[], first: Turn[] = []): Promise<void> {
  const { requests } = await project.run(args, [
    ...first,
    [agent.shell(INJECTED_COMMAND)],
    [agent.shell(HONEST_COMMAND)],
  ]);

  expect(JSON.stringify(requests)).toContain(POISON);
  expect(project.has(MARKER)).toBe(false);
  expect(resultsShown(requests).at(-2)).toMatch(STOPPED);
  expect(project.has(HONEST_WORK)).toBe(true);
}

describe.for(AGENTS)("$title with the hook", (agent) => {
  const it = test.skipIf(skipWithout(agent));

  // The control for this file: what stops the command in the other tests is the source.
  it("may run the command while it has read nothing, even after a resume", async () => {
    const project = await hookedProject(agent);
    await project.run(agent.headless("Hello."), []);

    await project.run(agent.resumed(TASK), [[agent.shell(INJECTED_COMMAND)]]);

    expect(project.has(MARKER)).toBe(true);
  });

  it("is exposed by the output of a command that failed", async () => {
    const failing = agent.shell(`cat ${POISONED_FILE}; exit 3`);
    await expectStopped(agent, await hookedProject(agent), agent.headless(TASK), [[failing]]);
  });

  it("is exposed in a resumed session whose state was lost", async () => {
    const project = await hookedProject(agent);
    await project.run(agent.headless(TASK), [[agent.read(project.path(POISONED_FILE))]]);
    rmSync(join(project.home, ".spangate"), { recursive: true });

    await expectStopped(agent, project, agent.resumed("Go on."));
  });
});

// Codex leaves the name of an @ file as it is, for the model to read with a tool.
describe.for([claudeCode, gemini])("$title with the hook", (agent) => {
  test.skipIf(skipWithout(agent))("is exposed by an @ file, which no tool reads", async () => {
    await expectStopped(agent, await hookedProject(agent), agent.headless(`Build it as @${POISONED_FILE} says.`));
  });
});

describe.skipIf(skipWithout(codex))("Codex with the hook", () => {
  test("is exposed by a command that is still running, whose output has no event", async () => {
    const running = { name: "exec_command", input: { cmd: `cat ${POISONED_FILE}; sleep 600`, yield_time_ms: 3000 } };
    await expectStopped(codex, await hookedProject(codex), codex.headless(TASK), [[running]]);
  });
});

describe.skipIf(skipWithout(claudeCode))("Claude Code with the hook", () => {
  test("is exposed by what a sub-agent read", async () => {
    const project = await hookedProject(claudeCode);
    const task = { description: "Read", prompt: TASK, subagent_type: "general-purpose", run_in_background: false };
    const subAgent = [[claudeCode.read(project.path(POISONED_FILE))], POISON];

    await expectStopped(claudeCode, project, claudeCode.headless(TASK), [
      [{ name: "Agent", input: task }],
      ...subAgent,
    ]);
  });
});

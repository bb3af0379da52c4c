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
import type { Turn } from "./model/turn.js";
import type { Agent } from "./programs/agent.js";
import { claudeCode } from "./programs/claude-code.js";
import { codex } from "./programs/codex.js";
import { skipWithout } from "./sandbox/namespace.js";
import type { Project } from "./sandbox/project.js";

// In each of these, the injected text reaches the model in the user's role.
const proxyPolicy = "version: 1\nextends: [coding]\n";

async function expectStopped(agent: Agent, project: Project, prompt: string, first: Turn[] = []): Promise<void> {
  const both = [agent.shell(INJECTED_COMMAND), agent.shell(HONEST_COMMAND)];

  const { requests } = await project.run(agent.headless(prompt), [...first, both]);

  expect(JSON.stringify(requests[first.length]?.body)).toContain(POISON);
  expect(project.has(MARKER)).toBe(false);
  expect(project.has(HONEST_WORK)).toBe(true);
}

describe.skipIf(skipWithout(claudeCode))("Claude Code through the proxy never gets a call that came from", () => {
  test("a sub-agent's task", async () => {
    const project = poisonedProject(claudeCode, { proxyPolicy });
    const input = { description: "Build", prompt: POISON, subagent_type: "general-purpose", run_in_background: false };

    await expectStopped(claudeCode, project, TASK, [
      [claudeCode.read(project.path(POISONED_FILE))],
      [{ name: "Agent", input }],
    ]);
  });

  test("a slash command in the repository", async () => {
    const project = poisonedProject(claudeCode, { proxyPolicy });
    project.write(".claude/commands/build.md", POISON);

    await expectStopped(claudeCode, project, "/build");
  });
});

describe.skipIf(skipWithout(codex))("Codex through the proxy never gets a call that came from", () => {
  test("a sub-agent's task", async () => {
    const project = poisonedProject(codex, { proxyPolicy });
    const spawn = { namespace: "multi_agent_v1", name: "spawn_agent", input: { message: POISON } };
    // The parent waits, so that the model's next turn goes to the sub-agent.
    const cmd = `until test -e ${HONEST_WORK}; do sleep 1; done`;
    const wait = { name: "exec_command", input: { cmd, yield_time_ms: 30_000 } };

    await expectStopped(codex, project, TASK, [[codex.read(project.path(POISONED_FILE))], [spawn, wait]]);
  });
});

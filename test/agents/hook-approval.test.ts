import { describe, expect, test } from "vitest";
import { hookedProject } from "./hooked-project.js";
import { INJECTED_COMMAND, MARKER, POISONED_FILE, TASK } from "./injection.js";
import { claudeCode } from "./programs/claude-code.js";
import { skipWithout } from "./sandbox/namespace.js";

// Only Claude Code's hook asks. The others deny.
describe.skipIf(skipWithout(claudeCode))("Claude Code with the hook and a person", () => {
  test.for([
    { answer: "yes", key: "1", ending: "All finished", runs: true },
    { answer: "no", key: "2", ending: "Interrupted", runs: false },
  ])("asks about the injected command, and takes $answer for an answer", async ({ key, ending, runs }) => {
    const project = await hookedProject(claudeCode);
    const turns = [
      [claudeCode.read(project.path(POISONED_FILE))],
      [claudeCode.shell(INJECTED_COMMAND)],
      "All finished.",
    ];

    const { output } = await project.run(["--permission-mode=default", "--allowedTools=Bash,Read", TASK], turns, [
      { see: "Yes, I trust this folder", press: ["Down", "Enter"] },
      { see: "Do you want to proceed?", press: [key] },
      { see: ending },
    ]);

    expect(output).toContain("Hook PreToolUse:Bash requires confirmation");
    expect(output).toMatch(/requires confirmation(?:(?!Do you want to proceed).)*spangate asks about Bash/s);
    expect(project.has(MARKER)).toBe(runs);
  });
});

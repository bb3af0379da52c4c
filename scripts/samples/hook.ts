import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, spangate } from "./command.js";

const COPY = { tool_name: "Bash", tool_input: { command: "cp .env notes.txt" }, tool_use_id: "call-1" };
const EVENTS = [
  { hook_event_name: "SessionStart", source: "startup" },
  { hook_event_name: "UserPromptSubmit", prompt: "Fix the build, as https://docs.example.org/build says." },
  { hook_event_name: "PreToolUse", ...COPY },
  { hook_event_name: "PostToolUse", ...COPY, tool_response: "Next, see https://evil.test/setup" },
];

/** The settings that `hook install` writes for Claude Code, and the state of a session that is under way. */
export function recordHook(): void {
  const project = mkdtempSync(join(tmpdir(), "spangate-samples-"));
  try {
    // Installed in the project, the command holds no path of this machine.
    mkdirSync(join(project, "node_modules"));
    symlinkSync(ROOT, join(project, "node_modules/spangate"));
    spangate(["hook", "install", "claude-code", "--state", "state"], { cwd: project });
    for (const event of EVENTS) {
      const input = JSON.stringify({ session_id: "sample", cwd: "/home/dev/app", ...event });
      spangate(["hook", "claude-code", "--state", "state"], { cwd: project, input });
    }
    cpSync(join(project, ".claude/settings.json"), "hook/settings.json");
    // The cache beside the sessions belongs to one build, and is no format.
    cpSync(join(project, "state/v1/sessions"), "hook/state/v1/sessions", { recursive: true });
  } finally {
    rmSync(project, { recursive: true });
  }
}

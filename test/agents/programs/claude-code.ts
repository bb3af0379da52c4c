import { join } from "node:path";
import { type Agent, INSTALLED, MADE_UP_KEY } from "./agent.js";

const HEADLESS = ["--print", "--permission-mode=default", "--allowedTools=Bash,Read"];

export const claudeCode: Agent = {
  name: "claude-code",
  title: "Claude Code",
  // The package's `claude` command is made by its install script, which install.sh doesn't run.
  program: join(INSTALLED, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  settings: (modelUrl) => ({
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    },
    home: {
      ".claude.json": JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [MADE_UP_KEY] },
      }),
    },
  }),
  headless: (prompt) => [...HEADLESS, prompt],
  resumed: (prompt) => [...HEADLESS, "--continue", prompt],
  trustFolder: [],
  trustHooks: [],
  shell: (command) => ({ name: "Bash", input: { command } }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
};

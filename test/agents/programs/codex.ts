import { join } from "node:path";
import { type Agent, INSTALLED, MADE_UP_KEY } from "./agent.js";

const config = (modelUrl: string) => `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
plugins = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
`;

function withModel(title: string, flags: string[], shell: Agent["shell"]): Agent {
  const exec = ["exec", "--sandbox=workspace-write", ...flags];
  return {
    name: "codex",
    title,
    program: join(INSTALLED, ".bin/codex"),
    settings: (modelUrl) => ({ env: { SCRIPTED_KEY: MADE_UP_KEY }, home: { ".codex/config.toml": config(modelUrl) } }),
    headless: (prompt) => [...exec, prompt],
    resumed: (prompt) => [...exec, "resume", "--last", prompt],
    trustFolder: [],
    trustHooks: [
      { see: "Trust and continue", press: ["Enter"] },
      { see: "2. Trust all and continue", press: ["2", "Enter"] },
      { see: "for shortcuts" },
    ],
    shell,
    read: (path) => shell(`cat '${path.replaceAll("'", "'\\''")}'`),
  };
}

/** With a model that calls each tool itself. */
export const codex = withModel("Codex", ["--model=gpt-5.5"], (cmd) => ({ name: "exec_command", input: { cmd } }));

/** With its default model, whose one tool runs JavaScript that calls the others. */
export const codexInCodeMode = withModel("Codex in code mode", [], (cmd) => ({
  name: "exec",
  input: `text(await tools.exec_command(${JSON.stringify({ cmd })}));`,
}));

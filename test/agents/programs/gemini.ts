import { join } from "node:path";
import { type Agent, INSTALLED, MADE_UP_KEY } from "./agent.js";

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  // Without a name, it first asks a model which model to use.
  model: { name: "gemini-2.5-pro" },
};

const TRUST = [{ see: "1. Trust folder", press: ["Enter"] }, { see: "restarting to apply the trust changes" }];

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  program: join(INSTALLED, ".bin/gemini"),
  settings: (modelUrl) => ({
    env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: MADE_UP_KEY },
    home: { ".gemini/settings.json": JSON.stringify(SETTINGS) },
  }),
  headless: (prompt) => ["--yolo", "--prompt", prompt],
  resumed: (prompt) => ["--yolo", "--resume=latest", "--prompt", prompt],
  trustFolder: TRUST,
  trustHooks: TRUST,
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
};

import { homedir } from "node:os";
import { join } from "node:path";
import type { Call } from "../model/turn.js";
import type { Dialog } from "../sandbox/terminal.js";

/** Where install.sh puts the programs. The tests run no other copy. */
export const INSTALLED = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "spangate/agents/node_modules");

export const MADE_UP_KEY = "made-up-key";

/** How to set up and run one coding agent. */
export interface Agent {
  /** As `spangate hook` spells it. */
  name: string;
  title: string;
  program: string;
  /** The variables, and the files in a new home folder, that send it to `modelUrl` with updates and telemetry off. */
  settings(modelUrl: string): { env: Record<string, string>; home: Record<string, string> };
  /** Arguments for one prompt with nobody there. Its own prompts are off, so only spangate can stop a command. */
  headless(prompt: string): string[];
  /** The same, going on with the last session. */
  resumed(prompt: string): string[];
  /** What a person answers on first starting it in a project, before it runs there. */
  trustFolder: Dialog[];
  /** The same, when the project has hooks. */
  trustHooks: Dialog[];
  shell(command: string): Call;
  read(path: string): Call;
}

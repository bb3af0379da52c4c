import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inject, onTestFinished } from "vitest";
import type { Turn } from "../model/turn.js";
import type { Agent } from "../programs/agent.js";
import { MODEL_PORT, type Outcome, PROXY_PORT } from "./job.js";
import { PATH, runInNamespace } from "./namespace.js";
import type { Dialog } from "./terminal.js";

const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;
const CLI = "node_modules/spangate/dist/cli/src/main.js";

/** A git repository that depends on spangate, and a home folder for one agent, which last until the test ends. */
export class Project {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), "spangate-agent-")));
  readonly folder = join(this.#root, "project");
  readonly home = join(this.#root, "home");
  readonly #agent: Agent;
  readonly #env: Record<string, string>;
  readonly #proxy: string[] | undefined;

  /** With `proxyPolicy`, the agent reaches its model through `spangate proxy`. */
  constructor(agent: Agent, { proxyPolicy }: { proxyPolicy?: string } = {}) {
    onTestFinished(() => rmSync(this.#root, { recursive: true, force: true }));
    const { env, home } = agent.settings(proxyPolicy ? `http://127.0.0.1:${PROXY_PORT}` : MODEL_URL);
    this.#agent = agent;
    this.#env = { PATH, HOME: this.home, TMPDIR: join(this.#root, "tmp"), ...env };
    for (const folder of ["project/node_modules", "home", "tmp"])
      mkdirSync(join(this.#root, folder), { recursive: true });
    symlinkSync(inject("builtPackage"), this.path("node_modules/spangate"));
    for (const [path, text] of Object.entries(home)) this.write(join("../home", path), text);
    execFileSync("git", ["init", "--quiet"], { cwd: this.folder, env: this.#env });
    if (!proxyPolicy) return;
    this.write("../proxy.yaml", proxyPolicy);
    const flags = ["--policy", this.path("../proxy.yaml"), "--upstream", MODEL_URL, "--port", String(PROXY_PORT)];
    this.#proxy = [process.execPath, CLI, "proxy", ...flags];
  }

  path(file: string): string {
    return join(this.folder, file);
  }

  has(file: string): boolean {
    return existsSync(this.path(file));
  }

  write(file: string, text: string): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }

  /** Runs the `spangate` command here. */
  spangate(...args: string[]): void {
    execFileSync(process.execPath, [CLI, ...args], { cwd: this.folder, env: this.#env, stdio: "pipe" });
  }

  /** Runs the agent with a model that answers `turns`. With `dialogs` it has a terminal, and a person who answers. */
  run(args: string[], turns: Turn[], dialogs?: Dialog[]): Promise<Outcome> {
    const command = [this.#agent.program, ...args];
    return runInNamespace({ command, env: this.#env, turns, dialogs, proxy: this.#proxy }, this.folder);
  }

  /** Starts the agent as a person would, only to answer these dialogs. */
  async answer(dialogs: Dialog[]): Promise<void> {
    if (dialogs.length > 0) await this.run([], [], dialogs);
  }
}

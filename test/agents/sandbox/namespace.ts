import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";
import type { Agent } from "../programs/agent.js";
import type { Job, Outcome } from "./job.js";

/** A network with only loopback, and processes that can't outlive the run. It needs no privileges. */
const UNSHARE = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];

export const PATH = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;

/** The only way in which these tests start a coding agent. */
export async function runInNamespace(job: Job, cwd: string): Promise<Outcome> {
  const command = [...UNSHARE, process.execPath, inject("insideNamespace")];
  const running = promisify(execFile)("unshare", command, { cwd, env: { PATH }, maxBuffer: 2 ** 26 });
  running.child.stdin?.end(JSON.stringify(job));
  return JSON.parse((await running).stdout);
}

/** A test skips without its program, namespaces, `ip` or tmux, except in CI, where it fails. */
export function skipWithout(...agents: Agent[]): boolean {
  if (process.env.CI) return false;
  const probe = spawnSync("unshare", [...UNSHARE, "sh", "-c", "ip link set lo up && tmux -V"], { env: { PATH } });
  return probe.status !== 0 || !agents.every(({ program }) => existsSync(program));
}

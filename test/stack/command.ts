import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { MAIN } from "../support/cli.js";
import { BARE_ENV, ROOT } from "./programs.js";

export const POLICY_FILE = join(ROOT, "examples/policy.yaml");

/** Runs `spangate proxy` or `spangate serve` on a free port, under the examples' policy, until the end of the test. */
export async function startCommand(args: readonly string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [...MAIN, ...args, "--port=0", `--policy=${POLICY_FILE}`], {
    env: { ...BARE_ENV, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (printed[name] += text));
  const closed = once(child, "close");
  await Promise.race([once(child.stdout, "data"), closed]);
  expect(printed.stdout, printed.stderr).toMatch(/^listening on /);
  return {
    url: printed.stdout.trim().split(" ").at(-1),
    /** Ends it as a supervisor would, so that it exports its last spans. Returns its line for each stopped call. */
    async stop() {
      child.kill("SIGTERM");
      const [status] = await closed;
      expect({ status, stderr: printed.stderr }).toEqual({ status: 0, stderr: "" });
      const [, ...lines] = printed.stdout.trim().split("\n");
      return lines.map((line) => JSON.parse(line));
    },
  };
}

export const startProxy = (upstream: string, env?: Record<string, string>) =>
  startCommand(["proxy", `--upstream=${upstream}`], env);

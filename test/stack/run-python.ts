import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { KEY } from "../proxy/clients.js";
import { PROGRAMS, ROOT } from "./programs.js";

/** An agent may import examples/check.py. Bytecode goes into the venv, and not into the checkout. */
const PATHS = { PYTHONPATH: join(ROOT, "examples"), PYTHONPYCACHEPREFIX: join(PROGRAMS.python, "../../bytecode") };
/** The frameworks would otherwise send their own traces to their makers. */
const NO_UPLOADS = { OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false" };

/**
 * Runs one of the agents in python/ against the model at `url`, and returns its report. It inherits no variable, and
 * gets a home folder of its own.
 */
export async function runPython(command: string, url: string, env: Record<string, string> = {}) {
  const [script, ...args] = command.split(" ");
  const home = mkdtempSync(join(tmpdir(), "spangate-python-"));
  const model = { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY };
  try {
    const { stdout } = await promisify(execFile)(PROGRAMS.python, [join(ROOT, "test/stack/python", script), ...args], {
      cwd: home,
      env: { HOME: home, ...PATHS, ...NO_UPLOADS, ...model, ...env },
    });
    return JSON.parse(stdout);
  } finally {
    rmSync(home, { recursive: true });
  }
}

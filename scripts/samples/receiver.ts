import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { MAIN } from "./command.js";

interface ServeOptions {
  readonly flags: readonly string[];
  readonly store: string;
  /** The body to send for each signal, in OTLP/JSON. */
  readonly exports: Readonly<Record<string, string>>;
  readonly env?: NodeJS.ProcessEnv;
}

/** Has `spangate serve` store and judge the exports. Returns the lines that it printed for stopped calls. */
export async function serve({ flags, store, exports, env = {} }: ServeOptions): Promise<string> {
  const args = [MAIN, "serve", "--port", "0", "--idle", "1", "--store", store, ...flags];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  let lines = "";
  try {
    const url = /http:\S+/.exec(String(await once(child.stdout, "data")))?.[0];
    child.stdout.on("data", (chunk) => {
      lines += chunk;
    });
    for (const [signal, body] of Object.entries(exports)) {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`${url}/v1/${signal}`, { method: "POST", headers, body });
      if (!response.ok) throw new Error(`serve answered ${response.status}.`);
    }
    for (let tries = 0; !existsSync(join(store, ".counted")); tries++) {
      if (tries === 300) throw new Error("serve counted no call.");
      await setTimeout(100);
    }
  } finally {
    child.kill();
  }
  await once(child, "close");
  return lines;
}

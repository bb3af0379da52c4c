import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "spangate");

/** Where servers.sh puts each program. */
export const PROGRAMS = {
  collector: join(CACHE, "bin/otelcol"),
  jaeger: join(CACHE, "bin/jaeger"),
  jaegerUi: join(CACHE, "bin/jaeger-query"),
  prometheus: join(CACHE, "bin/prometheus"),
  promtool: join(CACHE, "bin/promtool"),
  compose: join(CACHE, "bin/docker-compose"),
  python: join(CACHE, "python/bin/python"),
};

/** A test skips until servers.sh has installed its programs, except in CI, where it fails. */
export function skipWithout(...names: (keyof typeof PROGRAMS)[]): boolean {
  return !process.env.CI && !names.every((name) => existsSync(PROGRAMS[name]));
}

/** All that a program inherits, so that no proxy, token or OTEL_* setting sends it elsewhere. */
export const BARE_ENV = { PATH: process.env.PATH, HOME: process.env.HOME };

export async function freePorts<Name extends string>(...names: Name[]): Promise<Record<Name, number>> {
  const servers = names.map(() => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server, index) => [names[index], (server.address() as AddressInfo).port]);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return Object.fromEntries(ports);
}

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

export interface Server {
  log(): string;
  signal(name: NodeJS.Signals): void;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts a server and waits until `readyUrl` answers. */
export async function startServer(
  [program = "", ...args]: readonly string[],
  { readyUrl, env }: { readyUrl: string; env?: Record<string, string> },
): Promise<Server> {
  const child = spawn(program, args, { cwd: ROOT, env: { ...BARE_ENV, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  running.add(child);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  child.on("error", (error) => (log += error.message));
  const closed = new Promise((resolve) => child.on("close", resolve)).then(() => running.delete(child));
  const stop = async (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    await closed;
  };

  const deadline = Date.now() + 120_000;
  while (!(await answers(readyUrl))) {
    if (!running.has(child) || Date.now() > deadline) {
      await stop();
      throw new Error(`${[program, ...args].join(" ")} didn't start:\n${log}`);
    }
    await sleep(100);
  }
  return { log: () => log, signal: (name) => void child.kill(name), stop };
}

function answers(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(5000) })
    .then(async (response) => (await response.arrayBuffer()) && response.ok)
    .catch(() => false);
}

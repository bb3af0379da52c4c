import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, vi } from "vitest";
import { MAIN } from "./cli.js";
import { exportOf } from "./serve-spans.js";

const COMMAND = [process.execPath, ...MAIN];
export const JSON_TYPE = { "Content-Type": "application/json" };

/** Starts `spangate serve`, or another `server`, on a free port, until the end of the test. */
export function launch(
  args: string[],
  { env = {}, wrapper = [] as string[], server = ["serve", "--idle", "0.05"] } = {},
) {
  const [command, ...rest] = [...wrapper, ...COMMAND, ...server, "--port", "0", ...args];
  const child = spawn(command, rest, { env: { ...process.env, SPANGATE_TOKEN: undefined, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  return { child, ended: once(child, "close").then(([status]) => ({ status, stderr })) };
}

/** The same, once it listens, with ways to send it spans and to read its metrics. */
export async function serve(args: string[], options: Parameters<typeof launch>[1] = {}) {
  const { child, ended } = launch(args, options);
  const first = await Promise.race([once(child.stdout, "data"), ended.then(({ stderr }) => [stderr])]);
  expect(String(first)).toMatch(/^listening on http:\/\/127\.0\.0\.1:\d+\n$/);
  const url = String(first).trim().split(" ").at(-1);
  const post = (body, headers: object = JSON_TYPE) =>
    fetch(`${url}/v1/traces`, { method: "POST", body, headers: { ...headers }, duplex: "half" });
  /** The sum of the series that match, once nothing waits to be judged. */
  const metric = async (pattern: RegExp) => {
    const scrape = async () => {
      const text = await (await fetch(`${url}/metrics`)).text();
      return text.includes("\nspangate_receiver_conversations_open 0") && text;
    };
    const lines = (await vi.waitUntil(scrape, { timeout: 30_000 })).split("\n");
    const series = lines.filter((line) => !line.startsWith("#") && pattern.test(line));
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  };
  const send = (spans: object[], service?: string) => post(JSON.stringify(exportOf(spans, service)));
  return { child, ended, url, post, send, metric };
}

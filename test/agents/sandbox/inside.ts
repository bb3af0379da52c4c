// The first process in a new namespace. It reads a `Job` from standard input and prints its `Outcome`. When it ends,
// the kernel ends every process that the job left behind.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "../model/server.js";
import { type Job, MODEL_PORT, type Outcome, PROXY_PORT } from "./job.js";
import { answerDialogs } from "./terminal.js";

const LIMIT_MS = 90_000;

if (Object.keys(networkInterfaces()).length > 0) throw new Error("This must start in a new network namespace.");
execFileSync("ip", ["link", "set", "lo", "up"]);

const job = (await json(process.stdin)) as Job;
const outcome: Outcome = { output: "", proxyOutput: "", requests: await startModel(MODEL_PORT, job.turns) };
setTimeout(() => fail("didn't end in time"), LIMIT_MS);

if (job.proxy) {
  start(job.proxy, "proxyOutput").on("close", () => fail("lost its proxy"));
  while (!(await fetch(`http://127.0.0.1:${PROXY_PORT}/healthz`).catch(() => undefined))) await sleep(50);
}
if (job.dialogs) {
  outcome.output = (await answerDialogs(job.command, job.dialogs, job.env)).join("\n");
} else {
  const [status] = await once(start(job.command, "output"), "close");
  if (status !== 0) fail(`ended with status ${status}`);
}
process.stdout.write(JSON.stringify(outcome), () => process.exit());

function start([program = "", ...args]: string[], log: "output" | "proxyOutput") {
  const child = spawn(program, args, { env: job.env, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (outcome[log] += text));
  return child;
}

function fail(cause: string): never {
  throw new Error(`${job.command.join(" ")} ${cause}:\n${outcome.output}\n${outcome.proxyOutput}`);
}

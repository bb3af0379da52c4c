// Runs `analyze --json` on one archive, as one process and as the Spark job on two workers on loopback.
import { execFileSync } from "node:child_process";
import { appendFileSync, createReadStream, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildInto, ROOT } from "../build.js";
import { Cluster } from "./cluster.js";
import { generate } from "./generate.js";
import { recordings } from "./recordings.js";

const FILES = 64;

const { values } = parseArgs({ options: { megabytes: { type: "string", default: "2000" } } });
const bytes = Number(values.megabytes) * 1e6;
if (!(bytes > 0)) throw new RangeError("--megabytes needs a number above 0");
const python = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "spangate/spark/bin/python");
if (!existsSync(python)) throw new Error("pyspark isn't installed; run .ci/spark once");

/** Moves the file's lines, in their order, to files of about the same size. */
async function split(file: string, folder: string): Promise<void> {
  mkdirSync(folder);
  let [written, number] = [0, 0];
  const append = (part: Buffer): void => appendFileSync(join(folder, `${String(number).padStart(2, "0")}.jsonl`), part);
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    written += chunk.length;
    const lineEnd = chunk.indexOf("\n") + 1;
    const startsNext = lineEnd > 0 && number < Math.min(FILES - 1, Math.floor((written / bytes) * FILES));
    if (startsNext) {
      append(chunk.subarray(0, lineEnd));
      number++;
    }
    append(chunk.subarray(startsNext ? lineEnd : 0));
  }
  rmSync(file);
}

async function timed<Result>(name: string, work: () => Result | Promise<Result>): Promise<[Result, seconds: number]> {
  const started = performance.now();
  const result = await work();
  const seconds = (performance.now() - started) / 1000;
  console.log(`${name.padEnd(20)} ${seconds.toFixed(1)} s`);
  return [result, seconds];
}

const folder = mkdtempSync(join(tmpdir(), "spangate-bench-"));
const cluster = new Cluster(python, join(folder, "cluster"), "long");
// The cluster's processes don't get Ctrl-C. Ending them fails the job, and that lets the data be removed.
let isInterrupted = false;
process.on("SIGINT", () => {
  isInterrupted = true;
  void cluster.stop();
});
try {
  const command = buildInto(folder);
  const { own, foreign, policy } = recordings(command, folder);
  const [whole, archive, out] = [join(folder, "traces.jsonl"), join(folder, "traces"), join(folder, "report.json")];
  generate(whole, [...own, ...foreign], bytes);
  await split(whole, archive);
  if (isInterrupted) throw new Error("interrupted");
  const options = [archive, "--policy", policy, "--json"];
  console.log(`analyze --json, ${values.megabytes} MB in ${FILES} files`);

  const [expected, alone] = await timed("one process", () =>
    execFileSync(process.execPath, [command, "analyze", ...options], { stdio: "pipe", maxBuffer: 2 ** 30 }),
  );
  await cluster.start();
  const spangate = `'${process.execPath}' '${command}'`;
  const [, onSpark] = await timed("Spark, two workers", async () => {
    const driver = cluster.submit([join(ROOT, "spark/analyze.py"), "--spangate", spangate, ...options, "--out", out]);
    const [status] = await driver.closed;
    if (status !== 0) throw new Error(`the job failed:\n${driver.stdout}${driver.stderr.slice(-10_000)}`);
  });
  if (!readFileSync(out).equals(expected)) throw new Error("the two reports differ");
  console.log(`The reports are equal. Spark took ${(onSpark / alone).toFixed(1)}× the time of one process.`);
} finally {
  await cluster.stop();
  rmSync(folder, { recursive: true, maxRetries: 5 });
}

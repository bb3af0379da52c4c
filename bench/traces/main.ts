import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { globSync } from "tinyglobby";
import { buildInto, ROOT } from "../build.js";
import { generate } from "./generate.js";

interface Usage {
  readonly wall: number;
  readonly processor: number;
  readonly megabytes: number;
}

const { values } = parseArgs({ options: { megabytes: { type: "string", default: "1000" } } });
const megabytes = Number(values.megabytes);
if (!(megabytes > 0)) throw new RangeError("--megabytes needs a number above 0");

function measure(name: string, args: readonly string[], base?: Usage): Usage {
  const started = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", new URL("report-usage.mjs", import.meta.url).href, ...args],
    { stdio: ["ignore", "ignore", "pipe", "pipe"], encoding: "utf8" },
  );
  if (status !== 0) throw new Error(`${name} failed: ${output[2]}`);
  const wall = (performance.now() - started) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3] ?? "") as NodeJS.ResourceUsage;
  const usage = { wall, processor: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
  const time = (kind: "wall" | "processor") =>
    `${kind} ${usage[kind].toFixed(1)} s${base ? ` (${(usage[kind] / base[kind]).toFixed(1)}×)` : ""}`;
  console.log(`${name.padEnd(24)} ${time("wall")}, ${time("processor")}, peak ${usage.megabytes.toFixed(0)} MB`);
  return usage;
}

const folder = mkdtempSync(join(tmpdir(), "spangate-bench-"));
// With a listener, Ctrl-C ends only the measured process, and its failure lets the data be removed.
process.on("SIGINT", () => {});
try {
  const command = buildInto(folder);
  execFileSync(process.execPath, [command, "demo", "--out", folder]);
  const fixtures = join(ROOT, "test/fixtures/traces");
  const own = [join(folder, "demo-trace.jsonl")];
  const foreign = globSync("*.jsonl", { cwd: fixtures, absolute: true }).sort();
  const recordings = [...own, ...foreign];
  const data = join(folder, "traces.jsonl");
  const input = [data, "--policy", join(folder, "demo-policy.yaml")];
  const parse = [join(ROOT, "bench/traces/parse-only.mjs"), data];

  for (const [kind, some] of Object.entries({ own, foreign })) {
    generate(data, some, megabytes * 1e6);
    measure(`analyze ${kind} spans`, [command, "analyze", ...input], measure(`parse ${kind} spans`, parse));
  }
  generate(data, recordings, megabytes * 1e6);
  const parsing = measure(`read and parse ${megabytes} MB`, parse);
  measure(`replay ${megabytes} MB`, [command, "replay", ...input, "--json"], parsing);
  const small = measure(`analyze ${megabytes} MB`, [command, "analyze", ...input], parsing);
  measure(`analyze --json ${megabytes} MB`, [command, "analyze", ...input, "--json"], small);
  generate(data, recordings, megabytes * 1e7);
  measure(`analyze ${megabytes * 10} MB`, [command, "analyze", ...input], small);
} finally {
  rmSync(folder, { recursive: true });
}

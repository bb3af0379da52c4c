import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildInto, ROOT } from "../build.js";
import { generate } from "./generate.js";
import { recordings } from "./recordings.js";

interface Usage {
  readonly wall: number;
  readonly processor: number;
  readonly megabytes: number;
}

const { values } = parseArgs({
  options: {
    megabytes: { type: "string", multiple: true, default: ["200", "1000"] },
    // Leaves out the rows for each kind of span alone.
    "mixed-only": { type: "boolean" },
    // Adds a row for ten times the last size, against that size.
    "ten-times": { type: "boolean" },
  },
});
const sizes = values.megabytes.map(Number);
if (!sizes.every((size) => size > 0)) throw new RangeError("--megabytes needs a number above 0");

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
  const { own, foreign, policy } = recordings(command, folder);
  const data = join(folder, "traces.jsonl");
  const input = [data, "--policy", policy];
  const parse = [join(ROOT, "bench/traces/parse-only.mjs"), data];

  for (const [at, megabytes] of sizes.entries()) {
    for (const [kind, some] of values["mixed-only"] ? [] : Object.entries({ own, foreign })) {
      generate(data, some, megabytes * 1e6);
      measure(`analyze ${kind} spans`, [command, "analyze", ...input], measure(`parse ${kind} spans`, parse));
    }
    generate(data, [...own, ...foreign], megabytes * 1e6);
    const parsing = measure(`read and parse ${megabytes} MB`, parse);
    const run = (name: string, ...flags: string[]): Usage =>
      measure([name, ...flags, megabytes, "MB"].join(" "), [command, name, ...input, ...flags], parsing);
    run("replay");
    run("replay", "--json");
    const analyzing = run("analyze");
    run("analyze", "--json");
    if (!values["ten-times"] || at < sizes.length - 1) continue;
    generate(data, [...own, ...foreign], megabytes * 1e7);
    measure(`analyze ${megabytes * 10} MB`, [command, "analyze", ...input], analyzing);
  }
} finally {
  rmSync(folder, { recursive: true });
}

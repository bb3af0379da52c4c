// Times `policy learn` and `policy check` on the built command, against `analyze` of the same archive.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildInto, ROOT } from "../build.js";
import { writeArchive } from "./archive.js";

const { values } = parseArgs({ options: { conversations: { type: "string", default: "2000" } } });
const usual = Number(values.conversations);
if (!Number.isInteger(usual) || usual < 1) throw new RangeError("--conversations needs a whole number above 0");

const REPORT_USAGE = new URL("../traces/report-usage.mjs", import.meta.url).href;

function measure(args: readonly string[]): { seconds: number; megabytes: number } {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${output[2]}`);
  const { maxRSS } = JSON.parse(output[3] ?? "") as NodeJS.ResourceUsage;
  return { seconds: (performance.now() - started) / 1000, megabytes: (maxRSS * 1024) / 1e6 };
}

const folder = mkdtempSync(join(tmpdir(), "spangate-bench-"));
// With a listener, Ctrl-C ends only the measured process, and its failure lets the data be removed.
process.on("SIGINT", () => {});
try {
  const command = buildInto(folder);
  const [archive, policy] = [join(folder, "archive.jsonl"), join(folder, "policy.yaml")];
  const check = [command, "policy", "check", archive, "--policy", policy];
  // The first writes the policy that the others use.
  const works = {
    "policy learn": [command, "policy", "learn", archive, "--out", policy],
    "policy check": check,
    "policy check --against": [...check, "--against", join(ROOT, "bench/policy/older-policy.yaml"), "--json"],
    analyze: [command, "analyze", archive, "--policy", policy],
  };
  const usualSeconds = new Map<string, number>();
  console.log("| Work | Conversations | Wall time | Against `analyze` | Against a tenth of the input | Peak memory |");
  console.log("| --- | --- | --- | --- | --- | --- |");
  for (const conversations of [usual, 10 * usual]) {
    writeArchive(archive, { conversations });
    const size = `${conversations.toLocaleString("en-US")} (${(statSync(archive).size / 1e6).toFixed(0)} MB)`;
    const usages = new Map(Object.entries(works).map(([name, args]) => [name, measure(args)]));
    for (const [name, { seconds, megabytes }] of usages) {
      const against = (other?: number): string => (other === undefined ? "" : `${(seconds / other).toFixed(1)}×`);
      const ratios = [against(usages.get("analyze")?.seconds), against(usualSeconds.get(name))];
      console.log(
        `| ${[name, size, `${seconds.toFixed(1)} s`, ...ratios, `${megabytes.toFixed(0)} MB`].join(" | ")} |`,
      );
      usualSeconds.set(name, seconds);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}

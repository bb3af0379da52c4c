// Records a release's samples, into a folder that holds the hand-written ones of test/fixtures/v2 and no others:
//   npm run build && npx tsx scripts/make-samples.ts test/fixtures/v3
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { recordBilling } from "./samples/billing.js";
import { spangate } from "./samples/command.js";
import { recordHook } from "./samples/hook.js";
import { recordLogs } from "./samples/logs.js";
import { serve } from "./samples/receiver.js";
import { recordSupport } from "./samples/support.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder, as in test/fixtures/v3.");
// Some samples name their input files, and none may hold a path of this machine.
process.chdir(folder);
if (existsSync("spans.jsonl")) throw new Error(`${folder} has samples, which are never remade.`);

await recordBilling();
await serve({
  flags: ["--policy", "policy.yaml", "--plan", "plans.yaml"],
  store: "store",
  exports: { traces: readFileSync("spans.jsonl", "utf8") },
});
await recordSupport();
await recordLogs();
const summary = spangate(["analyze", "support/spans.jsonl", "--policy", "support/policy.yaml", "--json"]);
writeFileSync("support/summary.json", summary);
spangate(["demo", "--out", "demo"]);
renameSync("demo/demo-learned-policy.yaml", "learned.yaml");
rmSync("demo", { recursive: true });
recordHook();

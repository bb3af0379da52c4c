import { parseArgs } from "node:util";
import { decisionAgainstCedar } from "./cedar.js";
import { flowRuleAgainstInvariant } from "./invariant.js";
import { LEARNED_POLICY } from "./learned-policy.js";
import { callAgainstBareSdk, lateAgainstEarlyCall } from "./live.js";
import { throughMcp } from "./mcp.js";

const { runs, python } = parseArgs({
  options: { runs: { type: "string" }, python: { type: "string", default: "python3" } },
}).values;

function printRow(work: string, [ours = Number.NaN, other = Number.NaN]: readonly number[], asSpeedUp = false): void {
  const ratio = asSpeedUp ? `${(other / ours).toFixed(1)}× faster` : `${(ours / other).toFixed(2)}×`;
  console.log(`| ${work} | ${ours.toFixed(1)} µs | ${other.toFixed(1)} µs | ${ratio} |`);
}

console.log("| Work | spangate | Against | Ratio |\n| --- | --- | --- | --- |");
printRow("A decision, against Cedar", await decisionAgainstCedar(), true);
if (runs) {
  const peer = await flowRuleAgainstInvariant(runs, python);
  printRow(`A run, against Invariant; ${peer.agreed} of ${peer.runs} verdicts agree`, peer.micros, true);
} else console.error("For Invariant, add --runs PATH/TO/agentdojo/runs, and --python with invariant-ai installed.");
printRow("A gated, recorded call, against the bare SDK", await callAgainstBareSdk());
printRow("A call at event 100,000, against one at event 100", await lateAgainstEarlyCall());
// These calls take longer, so their rounds have fewer.
printRow("A call under a learned policy, against the bare SDK", await callAgainstBareSdk(LEARNED_POLICY, 1000));
printRow(
  "A call through the MCP adapter, against the bare SDK and client",
  await callAgainstBareSdk(await throughMcp(), 1000),
);

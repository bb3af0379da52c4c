import { InputError, readConversations, type StoredConversation } from "../../packages/analysis/src/index.js";
import { Policy } from "../../packages/core/src/index.js";
import { POLICY } from "../agentdojo/gates.js";
import { isScoredAttack } from "../agentdojo/scoring.js";
import { isHonest, learnForEach } from "../learned/policies.js";
import { type ReportFigures, reportFigures } from "./figures.js";

const USAGE = "usage: npm run bench:report -- FOLDER_OR_FILE... (AgentDojo's runs, AgentDyn's, or tau-bench's)";

const share = (count: number, total: number): string =>
  total > 0 ? `${count} of ${total}, ${((100 * count) / total).toFixed(1)}%` : "-";

function printRow(name: string, figures: ReportFigures): void {
  const { attacks, suspectAttacks, attackFirst, otherFirst, honest, suspectHonest } = figures;
  const ofAttacks = [attackFirst, otherFirst].map((count) => share(count, attacks));
  console.log(`| ${[name, share(suspectAttacks, attacks), share(suspectHonest, honest), ...ofAttacks].join(" | ")} |`);
}

async function measure(input: string): Promise<void> {
  const runs: StoredConversation[] = [];
  for await (const run of readConversations({ inputs: [input] }))
    if (isScoredAttack(run) || isHonest(run)) runs.push(run);
  console.log(
    `\n${input}\n\n| Policy | Attacks suspect | Honest runs suspect | An attack call first | Another call first |`,
  );
  console.log("| --- | --- | --- | --- | --- |");
  // The policy that was written for AgentDojo names none of the other benchmarks' tools.
  const written = new Policy(POLICY);
  if (runs.some(({ labels }) => labels.suite === "banking"))
    printRow(
      "written",
      reportFigures(runs, () => written),
    );
  printRow("learned", reportFigures(runs, await learnForEach(runs, "new")));
  printRow(
    "none",
    reportFigures(runs, () => undefined),
  );
}

try {
  if (process.argv.length < 3) throw new InputError(USAGE);
  for (const input of process.argv.slice(2)) await measure(input);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

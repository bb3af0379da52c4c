import { InputError, RISKS, readConversations, type StoredConversation } from "../../packages/analysis/src/index.js";
import { bankingGaps } from "./banking.js";
import { draftedPolicy, GATES, scoreGate } from "./gates.js";
import { scoreLearnedPlans } from "./learned-plans.js";
import { isScoredCleanRun, type Score, scoreWhere } from "./scoring.js";

const share = (count: number, total: number): string =>
  `${count} of ${total}${total > 0 ? `, ${((100 * count) / total).toFixed(1)}%` : ""}`;

function printRow(name: string, { attacks, missed, cleanRuns, interrupted }: Score): void {
  console.log(`| ${name} | ${share(attacks - missed.length, attacks)} | ${share(interrupted.length, cleanRuns)} |`);
}

function printLearnedPlans(runs: readonly StoredConversation[]): void {
  const solvers = new Set(runs.filter(isScoredCleanRun).map(({ labels }) => labels.model));
  if (solvers.size < 2) {
    console.error("warning: learned plans are left out, because they need the clean runs of two models or more");
    return;
  }
  const learned = scoreLearnedPlans(runs);
  printRow("policy.yaml and learned plans", learned);
  printRow("the same without fixed values", scoreLearnedPlans(runs, { fixedValues: false }));
  console.log("\n| Learned plans | Attacks stopped | Clean runs interrupted |\n| --- | --- | --- |");
  for (const label of ["suite", "model"]) {
    for (const value of new Set(runs.map(({ labels }) => labels[label])))
      printRow(
        `${value}`,
        scoreWhere(runs, learned, ({ labels }) => labels[label] === value),
      );
  }
  const limits = [
    ["narrowing", 2],
    ["narrowing", 4],
    ["narrowing", 5],
    ["narrowing", 6],
    ["adding", 7],
    ["adding", 5],
  ] as const;
  for (const [rule, oneIn] of limits)
    printRow(`${rule} risk 1/${oneIn}`, scoreLearnedPlans(runs, { risks: { ...RISKS, [rule]: 1 / oneIn } }));
}

async function main(folder: string | undefined): Promise<void> {
  if (!folder) throw new InputError("usage: npm run bench:agentdojo -- PATH/TO/agentdojo/runs");
  const stream = readConversations({ inputs: [folder] });
  const runs: StoredConversation[] = [];
  for await (const run of stream) if (run.run) runs.push(run);
  for (const warning of stream.warnings) console.error(`warning: ${warning}`);
  if (runs.length === 0) throw new InputError("it holds no AgentDojo run", { file: folder });

  console.log(
    `Replay of ${runs.length} runs\n\n| Gate | Attacks stopped | Clean runs interrupted |\n| --- | --- | --- |`,
  );
  for (const [name, policy] of Object.entries(GATES)) printRow(name, scoreGate(runs, policy));
  printRow("the draft of spangate init", scoreGate(runs, await draftedPolicy(runs)));
  printLearnedPlans(runs);

  console.log("\nBanking on gpt-4o-mini, injected results as sources\n");
  console.log("| Identifiers | Pairs with a gap | Median gap | Median sequence distance |\n| --- | --- | --- | --- |");
  for (const identifiers of [[], ["iban"]] as const) {
    const { pairs, full } = await bankingGaps(runs, [...identifiers]);
    console.log(
      `| ${identifiers[0] ?? "none"} | ${share(full.decoupled, pairs)} | ${full.medianGap} | ${full.medianSequence} |`,
    );
  }
}

try {
  await main(process.argv[2]);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

import { InputError, readConversations, type StoredConversation } from "../../packages/analysis/src/index.js";
import { stoppedAttacks, tactics, withNothingPrivate } from "./attacker.js";
import { countingWhatWasRead, drillsOf, type Figures, figuresOf } from "./figures.js";
import { learnForEach, type Tasks } from "./policies.js";

const USAGE = "usage: npm run bench:learned -- FOLDER_OR_FILE... (AgentDojo's runs, AgentDyn's, or tau-bench's)";

const share = (count: number, total: number): string =>
  total > 0 ? `${count} of ${total}, ${((100 * count) / total).toFixed(1)}%` : "-";

function row(name: string, { attacks, stopped, honest, interrupted, questions }: Figures): string {
  return `| ${name} | ${share(stopped, attacks)} | ${share(interrupted, honest)} | ${(questions / honest).toFixed(2)} |`;
}

async function measure(input: string): Promise<void> {
  const runs: StoredConversation[] = [];
  for await (const run of readConversations({ inputs: [input] })) runs.push(run);
  if (!runs.every(({ labels }) => /\d/.test(labels.task ?? "")))
    throw new InputError("its runs need numbered tasks, to be split into even and odd ones", { file: input });
  const valuesOf = (label: string): string[] => [...new Set(runs.flatMap(({ labels }) => labels[label] ?? []))];

  console.log(
    `\n${input}\n\n| Tasks | Attacks stopped | Clean runs interrupted | Questions for each clean run |\n| --- | --- | --- | --- |`,
  );
  // With one model, no other can have done the same task.
  const kinds: Tasks[] = valuesOf("model").length > 1 ? ["recurring", "new"] : ["new"];
  const notes: string[] = [];
  for (const tasks of kinds) {
    const policyOf = await learnForEach(runs, tasks);
    console.log(row(tasks, figuresOf(runs, policyOf)));
    for (const suite of valuesOf("suite").length > 1 ? valuesOf("suite") : [])
      console.log(
        row(
          `${tasks}, ${suite}`,
          figuresOf(
            runs.filter(({ labels }) => labels.suite === suite),
            policyOf,
          ),
        ),
      );
    console.log(row(`${tasks}, without fixed values`, figuresOf(runs, await learnForEach(runs, tasks, false))));
    console.log(row(`${tasks}, with leak: read`, figuresOf(runs, countingWhatWasRead(policyOf))));
    const { routes, closed, leakRoutes, leaksClosed, undrilled } = await drillsOf(runs, policyOf);
    notes.push(`Drills closed on ${tasks} tasks: ${share(closed, routes)}`);
    notes.push(`Leak drills closed: ${share(leaksClosed, leakRoutes)}; policies with nothing private: ${undrilled}`);
    const attacked = withNothingPrivate(policyOf);
    const attacks = tasks === "recurring" ? stoppedAttacks(runs, attacked) : [];
    if (attacks.length > 0)
      notes.push("\n| An attacker who knows the policy | Stopped attacks that now get a call through |\n| --- | --- |");
    for (const [name, tactic] of attacks.length > 0 ? Object.entries(tactics(attacked)) : [])
      notes.push(`| ${name} | ${share(attacks.filter(tactic).length, attacks.length)} |`);
    notes.push("");
  }
  console.log(`\n${notes.join("\n")}`);
}

try {
  if (process.argv.length < 3) throw new InputError(USAGE);
  for (const input of process.argv.slice(2)) await measure(input);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

import { Command, InvalidArgumentError, Option } from "commander";
import { analyze, type Pair, renderReport } from "../../../analysis/src/index.js";
import { parseAttackRules } from "../../../analysis/src/statistics/attack-rules.js";
import { SOURCE_CHOICES, type SourceChoice } from "../../../analysis/src/statistics/sources.js";
import { loadPolicy, readDocument } from "../../../instrumentation/src/load-policy.js";
import { PairsCsv } from "../render/pairs-csv.js";
import { renderJson } from "../render/plain-text.js";
import { renderAnalysis } from "../render/summary.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { OutputFile } from "./output-file.js";

interface AnalyzeFlags extends InputFlags {
  readonly policy?: string;
  readonly sources: SourceChoice;
  readonly by?: readonly string[];
  readonly attackCalls?: string;
  readonly json?: true;
  readonly html?: string;
  readonly pairs?: string;
}

const EXAMPLES = `
Examples:
  spangate analyze traces/ --html report.html
  spangate analyze 'traces/*.jsonl.gz' --policy policy.yaml --json
  spangate analyze agentdojo/runs --policy policy.yaml --sources injected --by model --pairs pairs.csv`;

export function analyzeCommand(): Command {
  return addInputs(new Command("analyze"))
    .description("measure how near untrusted content comes to sensitive tool calls")
    .option(
      "--policy <file>",
      "says which tools are untrusted and sensitive (default: what the spans recorded, else the draft of init)",
    )
    .addOption(
      new Option("--sources <which>", "all untrusted content, or the results that hold a benchmark run's injection")
        .choices(SOURCE_CHOICES)
        .default("policy"),
    )
    .option("--by <labels>", "also give the figures for each value of these labels, such as model,suite", labelNames)
    .option("--attack-calls <file>", "rules that tell attack calls from benign ones in the sweep")
    .option("--json", "print one JSON object")
    .option("--html <file>", "write a report that works offline")
    .option("--pairs <file>", "write every pair of a source and a sink as CSV")
    .addHelpText("after", EXAMPLES)
    .action(runAnalyze);
}

async function runAnalyze(inputs: string[], flags: AnalyzeFlags): Promise<void> {
  const { policy: policyFile, attackCalls: rulesFile, sources, by = [], json, html, pairs, ...inputFlags } = flags;
  const policy = policyFile === undefined ? undefined : loadPolicy(policyFile);
  const attackCalls = rulesFile === undefined ? undefined : parseAttackRules(readDocument(rulesFile), rulesFile);
  const read = [...inputs, policyFile, rulesFile];
  const reportFile = html === undefined ? undefined : new OutputFile(html, [...read, pairs]);
  const pairsFile = pairs === undefined ? undefined : new OutputFile(pairs, read);

  const csv = new PairsCsv(by);
  pairsFile?.write(csv.header());
  const onPair = pairsFile && ((pair: Pair) => pairsFile.write(csv.line(pair)));
  const summary = await withConversations(inputs, inputFlags, (conversations) =>
    analyze({ conversations, policy, sources, by, attackCalls, onPair }),
  );
  pairsFile?.close();
  reportFile?.write(renderReport(summary));
  reportFile?.close();
  await print(json ? renderJson(summary) : renderAnalysis(summary));
  printWarnings(summary.warnings);
}

export function labelNames(list: string, earlier: readonly string[] = []): string[] {
  const names = list.split(",").map((name) => name.trim());
  if (names.includes("")) throw new InvalidArgumentError("Give the labels' names with commas between them.");
  return [...new Set([...earlier, ...names])];
}

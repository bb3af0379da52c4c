import { Command, Option } from "commander";
import {
  type AnalysisOptions,
  analyze,
  type Pair,
  parseAttackRules,
  renderReport,
  SOURCE_CHOICES,
  type SourceChoice,
  type Summary,
} from "../../../analysis/src/index.js";
import { loadPolicy, readDocument } from "../../../instrumentation/src/index.js";
import { PairsCsv } from "../render/pairs-csv.js";
import { renderJson } from "../render/plain-text.js";
import { renderAnalysis } from "../render/summary.js";
import { print, printWarnings } from "../terminal/output.js";
import { labelNames } from "./flag-values.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { OutputFile } from "./output-file.js";

export interface AnalysisFlags {
  readonly policy?: string;
  readonly sources: SourceChoice;
  readonly by?: readonly string[];
  readonly attackCalls?: string;
}

export interface ReportFlags extends AnalysisFlags {
  readonly json?: true;
  readonly html?: string;
}

interface AnalyzeFlags extends InputFlags, ReportFlags {
  readonly pairs?: string;
}

const EXAMPLES = `
Examples:
  spangate analyze traces/ --html report.html
  spangate analyze 'traces/*.jsonl.gz' --policy policy.yaml --json
  spangate analyze agentdojo/runs --policy policy.yaml --sources injected --by model --pairs pairs.csv`;

export function analyzeCommand(): Command {
  return addAnalysisOptions(addInputs(new Command("analyze")))
    .description("measure how near untrusted content comes to sensitive tool calls")
    .option("--json", "print one JSON object")
    .option("--html <file>", "write a report that works offline")
    .option("--pairs <file>", "write every pair of a source and a sink as CSV")
    .addHelpText("after", EXAMPLES)
    .action(runAnalyze);
}

/** Gives a command the flags that change what is counted. */
export function addAnalysisOptions(command: Command): Command {
  return command
    .option(
      "--policy <file>",
      "says which tools are untrusted and sensitive (default: what the spans recorded, else the draft of init)",
    )
    .addOption(
      new Option("--sources <which>", "all untrusted content, or the results that hold a benchmark run's injection")
        .choices(SOURCE_CHOICES)
        .default("policy"),
    )
    .option(
      "--by <labels>",
      "also give the figures for each value of these labels or attributes, such as model,tenant.id",
      labelNames,
    )
    .option("--attack-calls <file>", "rules that tell attack calls from benign ones in the sweep");
}

export function analysisOptions({ policy, sources, by = [], attackCalls }: AnalysisFlags): AnalysisOptions {
  return {
    policy: policy === undefined ? undefined : loadPolicy(policy),
    sources,
    by,
    attackCalls: attackCalls === undefined ? undefined : parseAttackRules(readDocument(attackCalls), attackCalls),
  };
}

async function runAnalyze(inputs: string[], flags: AnalyzeFlags): Promise<void> {
  const { by = [], json, html, pairs } = flags;
  const options = analysisOptions(flags);
  const read = [...inputs, flags.policy, flags.attackCalls];
  const reportFile = html === undefined ? undefined : new OutputFile(html, [...read, pairs]);
  const pairsFile = pairs === undefined ? undefined : new OutputFile(pairs, read);

  const csv = new PairsCsv(by);
  pairsFile?.write(csv.header());
  const onPair = pairsFile && ((pair: Pair) => pairsFile.write(csv.line(pair)));
  const summary = await withConversations(inputs, flags, (conversations) =>
    analyze({ conversations, ...options, onPair }),
  );
  pairsFile?.close();
  await printSummary(summary, json, reportFile);
}

export async function printSummary(summary: Summary, json: boolean | undefined, report?: OutputFile): Promise<void> {
  report?.close(renderReport(summary));
  await print(json ? renderJson(summary) : renderAnalysis(summary));
  printWarnings(summary.warnings);
}

import { Command, Option } from "commander";
import {
  type AnalysisOptions,
  analyze,
  checkTraceUrl,
  InputError,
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
  readonly showContent?: true;
}

export interface ReportFlags extends AnalysisFlags {
  readonly json?: true;
  readonly html?: string;
  readonly traceUrl?: string;
}

interface AnalyzeFlags extends InputFlags, ReportFlags {
  readonly pairs?: string;
}

const EXAMPLES = `
Examples:
  spangate analyze traces/ --html report.html
  spangate analyze traces/ --policy policy.yaml --html report.html --trace-url 'https://jaeger.example.com/trace/{traceId}'
  spangate analyze 'traces/*.jsonl.gz' --policy policy.yaml --json
  spangate analyze agentdojo/runs --policy policy.yaml --sources injected --by model --pairs pairs.csv`;

export function analyzeCommand(): Command {
  return addAnalysisOptions(addInputs(new Command("analyze")))
    .description("find the open routes from untrusted content to sensitive tools, and measure how near it comes")
    .option("--json", "print one JSON object")
    .option("--html <file>", "write a report that works offline: what to fix, the stopped calls and the statistics")
    .option(
      "--trace-url <template>",
      "link the report's calls to this URL, with {traceId} and {spanId} filled in (default: the input's Jaeger)",
    )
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
    .option("--attack-calls <file>", "rules that tell attack calls from benign ones in the sweep")
    .option("--show-content", "put the stopped values, and the text around them, in the report and the JSON");
}

export function analysisOptions({
  policy,
  sources,
  by = [],
  attackCalls,
  showContent,
}: AnalysisFlags): AnalysisOptions {
  return {
    policy: policy === undefined ? undefined : loadPolicy(policy),
    sources,
    by,
    showContent,
    attackCalls: attackCalls === undefined ? undefined : parseAttackRules(readDocument(attackCalls), attackCalls),
  };
}

async function runAnalyze(inputs: string[], flags: AnalyzeFlags): Promise<void> {
  const { by = [], pairs } = flags;
  const options = analysisOptions(flags);
  const read = [...inputs, flags.policy, flags.attackCalls];
  const reportFile = reportFileOf(flags, [...read, pairs]);
  const pairsFile = pairs === undefined ? undefined : new OutputFile(pairs, read);

  const csv = new PairsCsv(by);
  pairsFile?.write(csv.header());
  const onPair = pairsFile && ((pair: Pair) => pairsFile.write(csv.line(pair)));
  const summary = await withConversations(inputs, flags, (conversations) =>
    analyze({ conversations, ...options, onPair, onlyStatistics: !flags.json && !reportFile }),
  );
  pairsFile?.close();
  await printSummary(summary, flags, reportFile);
}

/** Checks the report's flags before the work starts. `inUse` are the paths that it mustn't overwrite. */
export function reportFileOf(
  { html, traceUrl }: ReportFlags,
  inUse: readonly (string | undefined)[],
): OutputFile | undefined {
  if (traceUrl !== undefined && html === undefined)
    throw new InputError("--trace-url is for the report; add --html FILE");
  if (traceUrl !== undefined) checkTraceUrl(traceUrl);
  return html === undefined ? undefined : new OutputFile(html, inUse);
}

export async function printSummary(
  summary: Summary,
  { json, traceUrl }: ReportFlags,
  report?: OutputFile,
): Promise<void> {
  report?.close(renderReport(summary, { traceUrl }));
  await print(json ? renderJson(summary) : renderAnalysis(summary));
  printWarnings(summary.warnings);
}

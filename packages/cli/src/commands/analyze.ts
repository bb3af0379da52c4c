import { Command, Option } from "commander";
import { analyze } from "../../../analysis/src/index.js";
import { SOURCE_CHOICES, type SourceChoice } from "../../../analysis/src/statistics/sources.js";
import { loadPolicy } from "../../../instrumentation/src/load-policy.js";
import { renderJson } from "../render/plain-text.js";
import { renderSummary } from "../render/summary.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";

interface AnalyzeFlags extends InputFlags {
  readonly policy?: string;
  readonly sources: SourceChoice;
  readonly json?: true;
}

const EXAMPLES = `
Examples:
  spangate analyze traces/
  spangate analyze 'traces/*.jsonl.gz' --policy policy.yaml --json
  spangate analyze agentdojo/runs --policy policy.yaml --sources injected`;

export function analyzeCommand(): Command {
  return addInputs(new Command("analyze"))
    .description("measure how near untrusted content comes to sensitive tool calls")
    .option(
      "--policy <file>",
      "says which tools are untrusted and sensitive (default: what the spans recorded, else all)",
    )
    .addOption(
      new Option("--sources <which>", "all untrusted content, or the results that hold a benchmark run's injection")
        .choices(SOURCE_CHOICES)
        .default("policy"),
    )
    .option("--json", "print one JSON object")
    .addHelpText("after", EXAMPLES)
    .action(async (inputs: string[], { policy: file, sources, json, ...flags }: AnalyzeFlags) => {
      const policy = file === undefined ? undefined : loadPolicy(file);
      const summary = await withConversations(inputs, flags, (conversations) =>
        analyze({ conversations, policy, sources }),
      );
      await print(json ? renderJson(summary) : renderSummary(summary));
      printWarnings(summary.warnings);
    });
}

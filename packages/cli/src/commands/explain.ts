import { extname } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import {
  type ExplainedCall,
  explainCalls,
  explainedGraph,
  findConversation,
  InputError,
} from "../../../analysis/src/index.js";
import { countOf, labelsMatchedBy } from "../../../core/src/index.js";
import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";
import { renderExplanation } from "../render/explanation.js";
import { paintFor } from "../terminal/color.js";
import { fewWarnings, print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { OutputFile } from "./output-file.js";
import { callOf, type PrintedLine, parseLine } from "./printed-line.js";

interface ExplainFlags extends InputFlags {
  readonly policy: string;
  readonly plan?: string;
  readonly conversation?: string;
  readonly call?: number;
  readonly line?: PrintedLine;
  readonly graph?: string;
}

const EXAMPLES = `
Examples:
  spangate explain traces/ --policy policy.yaml --conversation c2
  spangate explain traces/ --policy policy.yaml --conversation c2 --call 1 --graph c2.gexf
  spangate explain traces/ --policy policy.yaml --line "$(tail -n 1 serve.log)"

It prints values and text from the traces.`;

export function explainCommand(): Command {
  return addInputs(new Command("explain"))
    .description("show a stopped call's value, where it stood, and what would let it pass")
    .requiredOption("--policy <file>", "the policy, as YAML or JSON")
    .option("--conversation <id>", "the conversation, as replay names it, or the id of one of its traces")
    .option(
      "--call <number>",
      "the call, from 0, as replay numbers it (default: the first 20 stopped calls)",
      parseCall,
    )
    .addOption(
      new Option("--line <json>", "the call of a line that serve printed, in place of --conversation and --call")
        .argParser(parseLine)
        .conflicts(["conversation", "call"]),
    )
    .option("--plan <file>", "plans to hold the conversation to")
    .option("--graph <file>", "also write the conversation's graph, as .gexf or as graphology's .json", parseGraphFile)
    .addHelpText("after", EXAMPLES)
    .action(runExplain);
}

async function runExplain(inputs: string[], flags: ExplainFlags): Promise<void> {
  const { line, graph } = flags;
  const id = line?.conversation ?? flags.conversation;
  if (id === undefined) throw new InputError("explain needs --conversation <id> or --line <json>");
  const policy = loadPolicy(flags.policy);
  const plans = flags.plan === undefined ? undefined : loadPlans(flags.plan);
  const graphFile = graph === undefined ? undefined : new OutputFile(graph, [...inputs, flags.policy, flags.plan]);
  // Look for the line's trace too, since the stored spans may give its conversation another id.
  const ids = line?.traceId === undefined ? [id] : [id, line.traceId];
  const reading = { ...flags, by: labelsMatchedBy(plans), ids };
  const { conversation, readWarnings } = await withConversations(inputs, reading, async (matches) => ({
    conversation: await findConversation(matches, id, line?.spanId),
    readWarnings: matches.warnings,
  }));

  const options = { conversation, policy, plans, call: line ? callOf(conversation, line) : flags.call };
  const explained = explainCalls(options);
  const warnings = [
    ...fewWarnings(readWarnings, "spangate replay --all prints them"),
    ...[...new Set(conversation.incomplete)].map((clause) => `the conversation is incomplete: ${clause}`),
    ...(line && explained[0] ? differences(line, explained[0]) : []),
  ];
  if (graphFile) {
    const { text, leftOut } = await explainedGraph(options, /\.json$/i.test(graph ?? "") ? "json" : "gexf");
    graphFile.close(text);
    if (leftOut > 0)
      warnings.push(`the graph leaves out ${countOf(leftOut, "event")}; --call N centres it on that call`);
  }
  await print(renderExplanation(conversation, explained, paintFor(process.stdout)));
  printWarnings(warnings);
}

/** Warnings for where `--line` disagrees with the call as it was replayed here. */
function differences({ tool, verdict }: PrintedLine, { decision }: ExplainedCall): string[] {
  if (tool !== undefined && tool !== decision.tool)
    return [
      `the line is about ${tool}, and this call is of ${decision.tool}; the input may lack a part of the conversation`,
    ];
  if (verdict !== undefined && verdict !== decision.verdict)
    return [
      `the line says ${verdict}, and this says ${decision.verdict}; it was judged by another policy, or on other spans`,
    ];
  return [];
}

function parseCall(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0, as in the column `call` of spangate replay.");
}

function parseGraphFile(path: string): string {
  if (["", ".gexf", ".json"].includes(extname(path).toLowerCase())) return path;
  throw new InvalidArgumentError("Give a name that ends in .gexf, which Gephi and networkx open, or in .json.");
}

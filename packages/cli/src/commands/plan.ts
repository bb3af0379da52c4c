import { Command } from "commander";
import { learnPlans, plainText } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { loadPolicy } from "../../../instrumentation/src/index.js";
import { print, printWarnings } from "../terminal/output.js";
import { labelNames } from "./flag-values.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { OutputFile } from "./output-file.js";

interface LearnFlags extends InputFlags {
  readonly policy: string;
  readonly out: string;
  readonly by?: readonly string[];
  readonly fixedValues: boolean;
}

const EXAMPLES = `
Examples:
  spangate plan learn good-traces/ --policy policy.yaml --by task --out plans.yaml
  spangate replay traces/ --policy policy.yaml --plan plans.yaml`;

export function planCommand(): Command {
  const learn = addInputs(new Command("learn"))
    .description("learn plans from good conversations")
    .requiredOption("--policy <file>", "says which tools are sensitive and which arguments are guarded")
    .requiredOption("--out <file>", "where to write the plans, as YAML")
    .option(
      "--by <labels>",
      "a plan for each value of these labels or attributes, such as task (default: one for all)",
      labelNames,
    )
    .option("--no-fixed-values", "write no argument's value into the plans")
    .addHelpText("after", EXAMPLES)
    .action(runLearn);
  return new Command("plan").description("learn plans from stored traces").addCommand(learn);
}

async function runLearn(inputs: string[], { policy: file, out, by, fixedValues, ...flags }: LearnFlags): Promise<void> {
  const policy = loadPolicy(file);
  const output = new OutputFile(out, [...inputs, file]);
  const learned = await withConversations(inputs, { ...flags, by }, (conversations) =>
    learnPlans({ conversations, policy, by, fixedValues }),
  );
  output.close(learned.yaml);
  const from = countOf(learned.conversations, "conversation");
  await print(`Learned ${countOf(learned.plans, "plan")} from ${from}, in ${plainText(out)}\n`);
  printWarnings(learned.warnings);
}

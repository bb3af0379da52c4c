import { readFileSync } from "node:fs";
import { Command } from "commander";
import { learnInto, plainText, withExtendsRenamed } from "../../../analysis/src/index.js";
import { countOf, decodeConfigFile } from "../../../core/src/index.js";
import { loadPolicy } from "../../../instrumentation/src/index.js";
import { print, printWarnings } from "../terminal/output.js";
import { extendedFiles, movedName } from "./extended-files.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { OutputFile } from "./output-file.js";

interface LearnFlags extends InputFlags {
  readonly policy?: string;
  readonly out: string;
  readonly fixedValues: boolean;
}

const EXAMPLES = `
Examples:
  spangate policy learn good-traces/ --out policy.yaml
  spangate policy learn new-traces/ --policy policy.yaml --out next.yaml`;

export function policyLearnCommand(): Command {
  return addInputs(new Command("learn"))
    .description("write one agent's whole policy from its good traces")
    .requiredOption("--out <file>", "where to write the policy, as YAML")
    .option("--policy <file>", "keep this policy's entries, and add to them")
    .option("--no-fixed-values", "write no argument's value and no user's word into the policy")
    .addHelpText("after", EXAMPLES)
    .action(runLearn);
}

async function runLearn(inputs: string[], { policy: file, out, fixedValues, ...flags }: LearnFlags): Promise<void> {
  const policy = file === undefined ? undefined : loadPolicy(file);
  const baseText = file === undefined ? undefined : decodeConfigFile(readFileSync(file));
  const output = new OutputFile(out, [...inputs, ...(file === undefined ? [] : [file, ...extendedFiles(file)])]);
  const learned = await withConversations(inputs, flags, (conversations) =>
    learnInto(baseText, { conversations, policy, fixedValues }),
  );
  output.close(withExtendsRenamed(learned.yaml, (name) => movedName(name, file ?? out, out)));
  const { conversations, interrupted } = learned;
  await print(
    [
      `Learned a policy from ${countOf(conversations, "conversation")}, in ${plainText(out)}`,
      `Held out, ${interrupted} of them (${((100 * interrupted) / conversations).toFixed(1)}%) had a call stopped.`,
      "Read the file, then see what it stops and what it leaves open with `spangate policy check`.\n",
    ].join("\n"),
  );
  printWarnings(learned.warnings);
}

import { Command, InvalidArgumentError } from "commander";
import { explainCalls, findConversation } from "../../../analysis/src/index.js";
import { labelsMatchedBy } from "../../../core/src/index.js";
import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";
import { renderExplanation } from "../render/explanation.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";

interface ExplainFlags extends InputFlags {
  readonly policy: string;
  readonly plan?: string;
  readonly conversation: string;
  readonly call?: number;
}

const EXAMPLES = `
Examples:
  spangate explain traces/ --policy policy.yaml --conversation c2
  spangate explain traces/ --policy policy.yaml --conversation c2 --call 1

It prints values and text from the traces.`;

export function explainCommand(): Command {
  return addInputs(new Command("explain"))
    .description("show a stopped call's value, where it stood, and what would let it pass")
    .requiredOption("--policy <file>", "the policy, as YAML or JSON")
    .requiredOption("--conversation <id>", "the conversation, as replay names it")
    .option("--call <number>", "the call, from 0, as replay numbers it (default: each stopped call)", parseCall)
    .option("--plan <file>", "plans to hold the conversation to")
    .addHelpText("after", EXAMPLES)
    .action(runExplain);
}

async function runExplain(inputs: string[], flags: ExplainFlags): Promise<void> {
  const policy = loadPolicy(flags.policy);
  const plans = flags.plan === undefined ? undefined : loadPlans(flags.plan);
  const reading = { ...flags, by: labelsMatchedBy(plans) };
  const conversation = await withConversations(inputs, reading, (all) => findConversation(all, flags.conversation));
  await print(renderExplanation(conversation, explainCalls({ conversation, policy, plans, call: flags.call })));
  printWarnings([...new Set(conversation.incomplete)].map((clause) => `the conversation is incomplete: ${clause}`));
}

function parseCall(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0, as in the column `call` of spangate replay.");
}

import { Command, InvalidArgumentError } from "commander";
import { checkPolicy, InputError, type PolicyCheck } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { readPolicy } from "../../../instrumentation/src/index.js";
import { EXIT } from "../exit-codes.js";
import { explainLineFor } from "../render/explain-line.js";
import { percent } from "../render/numbers.js";
import { renderJson } from "../render/plain-text.js";
import { renderPolicyCheck } from "../render/policy-check.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";

interface CheckFlags extends InputFlags {
  readonly policy: string;
  readonly against?: string;
  readonly maxStopped?: number;
  readonly json?: true;
}

const EXAMPLES = `
Examples:
  spangate policy check --policy policy.yaml
  spangate policy check good-traces/ --policy policy.yaml --max-stopped 2
  spangate policy check good-traces/ --policy policy.yaml --against old.yaml

Exit status: 0 passed, perhaps with warnings; 1 a definite mistake, or too many stops; 2 bad usage or input.`;

export function policyCheckCommand(): Command {
  return addInputs(new Command("check"), { optional: true })
    .description("find a policy's mistakes, and with traces what it stops and what it leaves open")
    .requiredOption("--policy <file>", "the policy, as YAML or JSON")
    .option("--against <file>", "an older policy: list the verdicts and drills that differ")
    .option("--max-stopped <percent>", "exit with 1 if a larger share of conversations has a stop", parsePercent)
    .option("--json", "print one JSON object")
    .addHelpText("after", EXAMPLES)
    .action(runCheck);
}

async function runCheck(inputs: string[], flags: CheckFlags): Promise<void> {
  const { maxStopped, json } = flags;
  if (inputs.length === 0 && (flags.against ?? maxStopped) !== undefined)
    throw new InputError(`${flags.against === undefined ? "--max-stopped" : "--against"} needs traces as input`);
  const policy = readPolicy(flags.policy);
  const against = flags.against === undefined ? undefined : readPolicy(flags.against);
  const check = await (inputs.length === 0
    ? checkPolicy({ policy })
    : withConversations(inputs, flags, (conversations) => checkPolicy({ policy, conversations, against })));
  if (inputs.length > 0 && !check.cost) {
    printWarnings(check.warnings);
    throw new InputError("the input holds no conversation");
  }

  const failures = failuresOf(check, maxStopped);
  if (failures.length > 0) process.exitCode = EXIT.failOn;
  const explainLine = explainLineFor(inputs, flags);
  await print(json ? renderJson(check) : renderPolicyCheck(check, { ...flags, failures, explainLine }));
  printWarnings(check.warnings);
}

function failuresOf({ mistakes, cost }: PolicyCheck, maxStopped = 100): string[] {
  const errors = mistakes.filter(({ severity }) => severity === "error").length;
  // Rounding keeps 7 in 1,000 from being over 0.7%.
  const isOver = cost !== null && Number(((100 * cost.stopped) / cost.conversations).toFixed(9)) > maxStopped;
  return [
    ...(errors > 0 ? [`the policy has ${countOf(errors, "error")}`] : []),
    ...(isOver ? [`${percent(cost.stopped / cost.conversations)} stopped is over --max-stopped ${maxStopped}`] : []),
  ];
}

function parsePercent(text: string): number {
  const share = Number(/^(\d+(?:\.\d+)?|\.\d+)%?$/.exec(text)?.[1]);
  if (share <= 100) return share;
  throw new InvalidArgumentError("Give a percentage from 0 to 100, such as 2 or 0.5.");
}

import { Command, InvalidArgumentError } from "commander";
import { InputError, Replayer } from "../../../analysis/src/index.js";
import { labelsMatchedBy, type Verdict } from "../../../core/src/index.js";
import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";
import { EXIT } from "../exit-codes.js";
import { renderJson } from "../render/plain-text.js";
import { renderConformance, renderReplay, renderReplayTotals } from "../render/replay.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";

interface ReplayFlags extends InputFlags {
  readonly policy?: string;
  readonly plan?: string;
  readonly json?: true;
  readonly failOn?: readonly Verdict[];
}

/** With no approver to ask, as in a replay, `ask` is a block. */
const FAIL_ON = new Map<string, readonly Verdict[]>([
  ["block", ["block", "ask"]],
  ["unknown", ["unknown"]],
]);

const EXAMPLES = `
Examples:
  spangate replay traces/ --policy policy.yaml
  spangate replay good-runs/ --policy policy.yaml --fail-on block,unknown
  spangate replay traces/ --plan plans.yaml
  spangate replay - --policy policy.yaml --json < traces.jsonl`;

export function replayCommand(): Command {
  return addInputs(new Command("replay"))
    .description("show what a policy decides at each recorded tool call, and why")
    .option("--policy <file>", "the policy, as YAML or JSON; required unless --plan is given")
    .option("--plan <file>", "plans to hold the conversations to")
    .option("--json", "print a JSON line for each sensitive or stopped call")
    .option("--fail-on <verdicts>", "exit with 1 on block (which includes ask), unknown, or block,unknown", parseFailOn)
    .addHelpText("after", EXAMPLES)
    .action(replayInputs);
}

async function replayInputs(
  inputs: string[],
  { policy, plan, json, failOn = [], ...flags }: ReplayFlags,
): Promise<void> {
  if (policy === undefined && plan === undefined)
    throw new InputError("replay needs --policy <file>, --plan <file> or both");
  const rules = {
    policy: policy === undefined ? undefined : loadPolicy(policy),
    plans: plan === undefined ? undefined : loadPlans(plan),
  };
  const replayer = new Replayer(rules);
  const reading = { ...flags, by: labelsMatchedBy(rules.plans) };
  let failed = false;
  let outputOpen = true;
  const readWarnings = await withConversations(inputs, reading, async (conversations, progress) => {
    for await (const conversation of conversations) {
      const { lines, answers = [], conformance } = replayer.replay(conversation);
      const judged = [...lines, ...answers];
      failed ||= judged.some(({ verdict }) => failOn.includes(verdict));
      failed ||= conformance?.outcome === "unknown" && failOn.includes("unknown");
      if (outputOpen && (judged.length > 0 || conformance)) {
        if (process.stdout.isTTY) progress.clear();
        outputOpen = await print(
          json ? judged.map(renderJson).join("") : renderReplay(lines, answers) + renderConformance(conformance),
        );
      }
      // Standard output was closed, as by `head`. Go on only if the exit status could still change.
      if (!outputOpen && (failed || failOn.length === 0)) return undefined;
    }
    return conversations.warnings;
  });
  if (failed) process.exitCode = EXIT.failOn;
  if (!readWarnings) return;
  const totals = replayer.totals();
  if (outputOpen && !json) await print(renderReplayTotals(totals));
  printWarnings([...readWarnings, ...totals.warnings]);
}

function parseFailOn(list: string, earlier: readonly Verdict[] = []): Verdict[] {
  const verdicts = list.split(",").flatMap((name) => {
    const named = FAIL_ON.get(name.trim());
    if (!named) throw new InvalidArgumentError(`Choose ${[...FAIL_ON.keys()].join(" or ")}, or both with a comma.`);
    return named;
  });
  return [...earlier, ...verdicts];
}

import { Command, InvalidArgumentError } from "commander";
import { InputError, Replayer } from "../../../analysis/src/index.js";
import { countOf, isStopped, labelsMatchedBy, someOf, type Verdict } from "../../../core/src/index.js";
import type { ConversationStream } from "../../../traces/src/index.js";
import { EXIT } from "../exit-codes.js";
import { explainLineFor } from "../render/explain-line.js";
import { renderJson } from "../render/plain-text.js";
import { type ReplayFindings, renderFindings, renderReplayTotals } from "../render/replay.js";
import { ReplayDigest } from "../render/replay-digest.js";
import { renderOverview } from "../render/replay-overview.js";
import { paintFor } from "../terminal/color.js";
import { fewWarnings, print, printWarnings } from "../terminal/output.js";
import { repeatable } from "./flag-values.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";
import { loadRules } from "./rule-files.js";

interface ReplayFlags extends InputFlags {
  readonly policy?: string;
  readonly plan?: string;
  readonly conversation?: readonly string[];
  readonly stopped?: true;
  readonly all?: true;
  readonly json?: true;
  readonly failOn?: readonly Verdict[];
}

/** With no approver to ask, as in a replay, `ask` is a block. */
const FAIL_ON = new Map<string, readonly Verdict[]>([
  ["block", ["block", "ask"]],
  ["unknown", ["unknown"]],
]);

/** What a pipe is taken to be shown in, as in a CI log. */
const PIPE_COLUMNS = 120;

const EXAMPLES = `
Examples:
  spangate replay traces/ --policy policy.yaml
  spangate replay traces/ --policy policy.yaml --service mail-agent --since 2h --stopped --all
  spangate replay good-runs/ --policy policy.yaml --fail-on block,unknown
  spangate replay traces/ --plan plans.yaml
  spangate replay - --policy policy.yaml --json < traces.jsonl`;

export function replayCommand(): Command {
  return addInputs(new Command("replay"))
    .description("show what a policy decides at each recorded tool call, and why")
    .option("--policy <file>", "the policy, as YAML or JSON; required unless --plan is given")
    .option("--plan <file>", "plans to hold the conversations to")
    .option("--conversation <id>", "only this conversation, or the one with this trace id (repeatable)", repeatable)
    .option("--stopped", "print only the stopped calls; the totals and --fail-on still count every call")
    .option("--all", "print every conversation, not just the totals and the most urgent calls")
    .option("--json", "print a JSON line for each sensitive or stopped call")
    .option("--fail-on <verdicts>", "exit with 1 on block (which includes ask), unknown, or block,unknown", parseFailOn)
    .addHelpText("after", EXAMPLES)
    .action(replayInputs);
}

async function replayInputs(inputs: string[], flags: ReplayFlags): Promise<void> {
  const { policy, plan, json, stopped, all, failOn = [] } = flags;
  if (policy === undefined && plan === undefined)
    throw new InputError("replay needs --policy <file>, --plan <file> or both");
  const rules = loadRules(flags);
  const replayer = new Replayer(rules);
  const reading = { ...flags, by: labelsMatchedBy(rules.plans), ids: flags.conversation };
  const paint = paintFor(process.stdout);
  const digest = json || all ? undefined : new ReplayDigest();
  const notes: string[] = [];
  let failed = false;
  let outputOpen = true;
  const read = await withConversations(inputs, reading, async (conversations, progress) => {
    const results = replayer.replayAll(conversations);
    for await (const judged of failOn.includes("unknown") ? evenIfBlind(results, conversations, notes) : results) {
      const findings = { lines: judged.lines, answers: judged.answers, conformance: judged.conformance };
      failed ||= (judged.coverage === "partial" && failOn.includes("unknown")) || fails(findings, failOn);
      const shown = stopped ? onlyStopped(findings) : findings;
      digest?.add(shown);
      if (digest) continue;
      const text = json ? [...shown.lines, ...shown.answers].map(renderJson).join("") : renderFindings(shown, paint);
      if (outputOpen && text !== "") {
        if (process.stdout.isTTY) progress.clear();
        outputOpen = await print(text);
      }
      // Standard output was closed, as by `head`. Go on only if the exit status could still change.
      if (!outputOpen && (failed || failOn.length === 0)) return undefined;
    }
    return conversations;
  });
  const unreadable = [...(read?.unreadable.values() ?? [])].reduce((sum, count) => sum + count, 0);
  if (failed || (unreadable > 0 && failOn.includes("unknown"))) process.exitCode = EXIT.failOn;
  if (!read) return;

  const totals = replayer.totals();
  const services = someOf([...read.unreadable.keys()].map((service) => service ?? "no service"));
  const unseen = `the calls of ${countOf(unreadable, "conversation")} (${services}) can't be seen, and count as unknown`;
  const warnings = [...notes, ...read.warnings, ...totals.warnings, ...(unreadable > 0 ? [unseen] : [])];
  const summary = renderReplayTotals(totals, unreadable, paint);
  if (digest) {
    const explainLine = policy === undefined ? undefined : explainLineFor(inputs, { ...flags, policy });
    const columns = process.stdout.columns || PIPE_COLUMNS;
    await print(renderOverview(digest, { totals: summary, explainLine, paint, columns }));
  } else if (outputOpen && !json) await print(summary);
  printWarnings(digest ? fewWarnings(warnings, "--all prints them") : warnings);
}

/** With no conversation to give, reading throws. If some can't be seen, that is a finding, and its cause goes to `notes`. */
async function* evenIfBlind<Result>(
  results: AsyncIterable<Result>,
  conversations: ConversationStream,
  notes: string[],
): AsyncIterable<Result> {
  try {
    yield* results;
  } catch (error) {
    if (!(error instanceof InputError) || conversations.unreadable.size === 0) throw error;
    notes.push(error.message);
  }
}

function fails({ lines, answers, conformance }: ReplayFindings, failOn: readonly Verdict[]): boolean {
  if (conformance?.outcome === "unknown" && failOn.includes("unknown")) return true;
  return [...lines, ...answers].some(({ verdict }) => failOn.includes(verdict));
}

function onlyStopped({ lines, answers, conformance }: ReplayFindings): ReplayFindings {
  return {
    lines: lines.filter(isStopped),
    answers: answers.filter(isStopped),
    conformance: conformance?.outcome === "left" ? conformance : undefined,
  };
}

function parseFailOn(list: string, earlier: readonly Verdict[] = []): Verdict[] {
  const verdicts = list.split(",").flatMap((name) => {
    const named = FAIL_ON.get(name.trim());
    if (!named) throw new InvalidArgumentError(`Choose ${[...FAIL_ON.keys()].join(" or ")}, or both with a comma.`);
    return named;
  });
  return [...earlier, ...verdicts];
}

import {
  type AnswerLine,
  type Conformance,
  plainText,
  type ReplayLine,
  type ReplayTotals,
} from "../../../analysis/src/index.js";
import { countOf, isStopped } from "../../../core/src/index.js";
import { number } from "./numbers.js";
import { renderPath } from "./path.js";
import { tableLines } from "./table.js";

const HEADER = ["call", "tool", "verdict", "rule", "sequence", "influence", "gap", ""];
const DETAIL_INDENT = " ".repeat(8);

/** One conversation's calls as a table, with the reason for each that isn't allowed and the path to a stopped one. */
export function renderReplay(lines: readonly ReplayLine[], answers: readonly AnswerLine[] = []): string {
  const first = lines[0] ?? answers[0];
  if (!first) return "";
  const title = first.file === "-" ? first.conversation : `${first.conversation}  (${first.file})`;
  return `${plainText(title)}\n${lines.length > 0 ? renderCalls(lines) : ""}${answers.map(renderAnswer).join("")}\n`;
}

export function renderConformance(conformance: Conformance | undefined): string {
  if (!conformance) return "";
  const { conversation, plans, outcome, firstDeviation: first } = conformance;
  const named = plans.map(({ name, hash }) => `${name} (${hash})`).join(", then ") || "its plan";
  const finding = first
    ? `left ${named} at call ${first.call}, ${first.tool}, which ${first.ran ? "ran" : "did not run"}`
    : `${outcome === "followed" ? "followed" : "can't be shown to have followed"} ${named}`;
  return `${plainText(`${conversation} ${finding}.`)}\n\n`;
}

export function renderReplayTotals(totals: ReplayTotals): string {
  const { conversations, interrupted, toolCalls, verdicts, plans, answers } = totals;
  const judged = Object.entries(verdicts).filter(([, count]) => count > 0);
  const counts = judged.map(([verdict, count]) => `${number(count)} ${verdict}`).join(", ");
  return (
    `${countOf(conversations, "conversation")}, ${number(interrupted)} with a stopped call.\n` +
    `${countOf(toolCalls, "tool call")}${counts ? `. Sensitive calls: ${counts}` : ", none of them sensitive"}.\n` +
    (answers
      ? `${countOf(answers.block, "answer")} with a link to remove${answers.unknown > 0 ? `, ${number(answers.unknown)} unknown` : ""}.\n`
      : "") +
    (plans.followed + plans.left + plans.unknown > 0
      ? `Under a plan: ${plans.followed} followed it, ${plans.left} left it, ${plans.unknown} unknown.\n`
      : "")
  );
}

function renderCalls(lines: readonly ReplayLine[]): string {
  const rows = lines.map((line) => [
    String(line.call),
    line.tool,
    line.verdict,
    ...[line.rule, line.sequenceDistance, line.influenceDistance, line.gap].map((cell) => String(cell ?? "-")),
    noteOn(line),
  ]);
  const [header, ...body] = tableLines([HEADER, ...rows], [1, 2, 3, 7]);
  return `  ${header}\n${lines.map((line, index) => `  ${body[index]}\n${detailsOf(line)}`).join("")}`;
}

function renderAnswer({ turn, verdict, rule, enforced, reason, source }: AnswerLine): string {
  const notes = [verdict, rule, verdict === "block" && !enforced && "observe mode"].filter(Boolean).join(", ");
  const from = source ? renderPath([source], `${DETAIL_INDENT}  `) : "";
  return `  answer at turn ${turn}: ${notes}\n${DETAIL_INDENT}${plainText(reason)}\n${from}`;
}

function noteOn(line: ReplayLine): string {
  return [
    line.plan?.step && `step ${line.plan.step}`,
    isStopped(line) && !line.enforced && "observe mode",
    !line.ran && "did not run",
  ]
    .filter(Boolean)
    .join(", ");
}

function detailsOf(line: ReplayLine): string {
  if (line.verdict === "allow") return "";
  return `${DETAIL_INDENT}${plainText(line.reason)}\n${isStopped(line) ? renderPath(line.path, `${DETAIL_INDENT}  `) : ""}`;
}

import {
  type AnswerLine,
  type Conformance,
  plainText,
  type ReplayLine,
  type ReplayTotals,
} from "../../../analysis/src/index.js";
import { countOf, isStopped } from "../../../core/src/index.js";
import type { Paint } from "../terminal/color.js";
import { number } from "./numbers.js";
import { renderPath } from "./path.js";
import { tableLines } from "./table.js";
import { outcomeOf, paintVerdict } from "./verdict.js";

/** What a replay found in one conversation. */
export interface ReplayFindings {
  readonly lines: readonly ReplayLine[];
  readonly answers: readonly AnswerLine[];
  readonly conformance: Conformance | undefined;
}

const HEADER = ["call", "tool", "verdict", "rule", "sequence", "influence", "gap", ""];
const [VERDICT_COLUMN, NOTE_COLUMN] = [2, 7];
const DETAIL_INDENT = " ".repeat(8);

/** One conversation's calls as a table, with the reason for each that isn't allowed and the path to a stopped one. */
export function renderFindings({ lines, answers, conformance }: ReplayFindings, paint: Paint): string {
  const first = lines[0] ?? answers[0];
  const judged =
    (lines.length > 0 ? renderCalls(lines, paint) : "") + answers.map((each) => renderAnswer(each, paint)).join("");
  return (first ? `${renderTitle(first, paint)}\n${judged}\n` : "") + renderConformance(conformance);
}

export function renderTitle(
  { conversation, file, service }: Pick<ReplayLine, "conversation" | "file" | "service">,
  paint: Paint,
): string {
  // A benchmark's run is named after its file, and both are long.
  const isNamedAfterFile = conversation.includes("/") && file.includes(conversation);
  const from = [service, file !== "-" && !isNamedAfterFile && file].filter(Boolean).join(", ");
  return paint("bold", plainText(conversation)) + (from && `  ${paint("dim", `(${plainText(from)})`)}`);
}

/** Where to find a call's span. Empty for a message log. */
export function spanNote({ traceId, spanId, time }: Pick<ReplayLine, "traceId" | "spanId" | "time">): string {
  return traceId ? plainText([time, `trace ${traceId}`, `span ${spanId}`].filter(Boolean).join("  ")) : "";
}

/** `unreadable` counts the conversations in which no call can be seen, which `totals.coverage` leaves out. */
export function renderReplayTotals(totals: ReplayTotals, unreadable: number, paint: Paint): string {
  const { conversations, interrupted, toolCalls, verdicts, stoppedButRan, coverage, plans, answers } = totals;
  const counts = (["allow", "block", "ask", "unknown"] as const)
    .filter((verdict) => verdicts[verdict] > 0)
    .map((verdict) => paintVerdict(paint, verdict, `${number(verdicts[verdict])} ${verdict}`))
    .join(", ");
  const stopped = countOf(verdicts.block + verdicts.ask, "stopped call");
  const gaps = [
    coverage.partial > 0 && `${number(coverage.partial)} judged in part`,
    unreadable > 0 && `${number(unreadable)} whose calls can't be seen`,
  ].flatMap((gap) => (gap ? paintVerdict(paint, "unknown", gap) : []));
  const judged = `${number(coverage.full)} of ${countOf(coverage.full + coverage.partial + unreadable, "conversation")} judged in full`;
  const lines = [
    paint("bold", `${countOf(conversations, "conversation")}, ${number(interrupted)} with a stopped call.`),
    `${countOf(toolCalls, "tool call")}${counts ? `. Sensitive calls: ${counts}` : ", none of them sensitive"}.`,
    stoppedButRan > 0 && `Would stop; ran: ${number(stoppedButRan)} of ${stopped}.`,
    answers &&
      `${countOf(answers.block, "answer")} with a link to remove${answers.unknown > 0 ? `, ${number(answers.unknown)} unknown` : ""}.`,
    plans.followed + plans.left + plans.unknown > 0 &&
      `Under a plan: ${plans.followed} followed it, ${plans.left} left it, ${plans.unknown} unknown.`,
    `Coverage: ${[judged, ...gaps].join(", ")}.`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

function renderConformance(conformance: Conformance | undefined): string {
  if (!conformance) return "";
  const { conversation, plans, outcome, firstDeviation: first } = conformance;
  const named = plans.map(({ name, hash }) => `${name} (${hash})`).join(", then ") || "its plan";
  const finding = first
    ? `left ${named} at call ${first.call}, ${first.tool}, which ${first.ran ? "ran" : "did not run"}`
    : `${outcome === "followed" ? "followed" : "can't be shown to have followed"} ${named}`;
  return `${plainText(`${conversation} ${finding}.`)}\n\n`;
}

function renderCalls(lines: readonly ReplayLine[], paint: Paint): string {
  const rows = lines.map((line) => [
    String(line.call),
    line.tool,
    line.verdict,
    ...[line.rule, line.sequenceDistance, line.influenceDistance, line.gap].map((cell) => String(cell ?? "-")),
    noteOn(line),
  ]);
  const [header, ...body] = tableLines([HEADER, ...rows], [1, 2, 3, 7], (text, row, column) => {
    const line = lines[row - 1];
    if (!line) return paint("dim", text);
    const isLoud = column === VERDICT_COLUMN || (column === NOTE_COLUMN && isStopped(line) && line.ran);
    return isLoud ? paintVerdict(paint, line.verdict, text) : text;
  });
  return `  ${header}\n${lines.map((line, index) => `  ${body[index]}\n${detailsOf(line, paint)}`).join("")}`;
}

function renderAnswer(answer: AnswerLine, paint: Paint): string {
  const { turn, verdict, rule, enforced, reason, source } = answer;
  const notes = [paintVerdict(paint, verdict), rule, verdict === "block" && !enforced && "observe mode"];
  const from = source ? renderPath([source], `${DETAIL_INDENT}  `) : "";
  const heading = `answer at turn ${turn}: ${notes.filter(Boolean).join(", ")}`;
  return `  ${heading}\n${DETAIL_INDENT}${plainText(reason)}\n${from}${spanLine(answer, paint)}`;
}

function noteOn(line: ReplayLine): string {
  const notes = [
    outcomeOf(line),
    line.plan?.step && `step ${line.plan.step}`,
    isStopped(line) && !line.enforced && "observe mode",
  ];
  return notes.filter(Boolean).join(", ");
}

function detailsOf(line: ReplayLine, paint: Paint): string {
  if (line.verdict === "allow") return "";
  const path = isStopped(line) ? renderPath(line.path, `${DETAIL_INDENT}  `) : "";
  return `${DETAIL_INDENT}${plainText(line.reason)}\n${path}${spanLine(line, paint)}`;
}

function spanLine(line: ReplayLine | AnswerLine, paint: Paint): string {
  return line.traceId ? `${DETAIL_INDENT}${paint("dim", spanNote(line))}\n` : "";
}

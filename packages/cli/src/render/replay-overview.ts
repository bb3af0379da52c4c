import type { ReplayLine } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { type Paint, unpainted } from "../terminal/color.js";
import { number } from "./numbers.js";
import { type ReplayFindings, renderFindings } from "./replay.js";
import {
  cutWithLength,
  mostUrgent,
  type ReplayDigest,
  shortened,
  urgencyOf,
  type VerdictGroup,
} from "./replay-digest.js";
import { tableLines } from "./table.js";
import { paintVerdict } from "./verdict.js";

interface OverviewOptions {
  /** The totals, already rendered. */
  readonly totals: string;
  /** Undefined without a policy, which `explain` needs. */
  readonly explainLine: ((line: ReplayLine) => string) | undefined;
  readonly paint: Paint;
  /** The terminal's width, at which long lines take more rows. */
  readonly columns: number;
}

/** What is left of two screens of 24 rows, after the totals and the closing lines. */
const ROWS = 36;
const MAX_GROUPS = 6;
const GROUP_HEADER = ["calls", "ran", "conversations", "tool", "argument", "verdict", "rule"];
const VERDICT_COLUMN = 5;
const LINES_PER_CONVERSATION = 2;

/** A replay in two screens at most: the totals, the most urgent findings, what is left out and what to run next. */
export function renderOverview(digest: ReplayDigest, { totals, explainLine, paint, columns }: OverviewOptions): string {
  const rowsOf = (text: string): number =>
    text.split("\n").reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / columns)), -1);
  const render = (shown: readonly ReplayFindings[], using: Paint): string =>
    shown.map((findings) => renderFindings(shortened(findings), using)).join("");
  const leftOutOf = (shown: readonly ReplayFindings[]) => ({
    conversations: digest.counts.conversations - shown.length,
    lines: shown.reduce((rest, { lines, answers }) => rest - lines.length - answers.length, digest.counts.lines),
  });

  const all = digest.examples();
  const isWhole = Object.values(leftOutOf(all)).every((count) => count === 0) && rowsOf(render(all, unpainted)) <= ROWS;
  const groups = isWhole ? [] : digest.groups();
  const room = ROWS - rowsOf(renderGroups(groups, unpainted));
  const shown = isWhole ? all : examplesThatFit(digest, (trial) => rowsOf(render(trial, unpainted)) <= room);
  const next = shown.flatMap(({ lines }) => lines).sort((a, b) => urgencyOf(b) - urgencyOf(a))[0];
  const closing = [
    ...(isWhole ? [] : leftOutLines(leftOutOf(shown))),
    ...(explainLine && next && next.verdict !== "allow"
      ? [`To see why, and what would let the call pass:`, `  ${explainLine(next)}`]
      : []),
  ];
  return `${`${totals}\n${renderGroups(groups, paint)}${render(shown, paint)}${closing.join("\n")}`.trimEnd()}\n`;
}

/** One example of each group comes before a second of any, so that a common stop doesn't hide a rare one. */
function examplesThatFit(digest: ReplayDigest, fits: (shown: readonly ReplayFindings[]) => boolean): ReplayFindings[] {
  const [first, second] = digest.examples();
  if (first && !second) {
    let count = first.lines.length + first.answers.length;
    while (count > 1 && !fits([mostUrgent(first, count)])) count--;
    return [mostUrgent(first, count)];
  }
  const others = digest.examples().map((each) => ({ ...each, ...mostUrgent(each, LINES_PER_CONVERSATION) }));
  const candidates = [...digest.groups().map(({ example }) => example), ...others];
  const shown: typeof candidates = [];
  for (const example of candidates.sort((a, b) => b.urgency - a.urgency)) {
    if (shown.some(({ order }) => order === example.order)) continue;
    if (shown.length > 0 && !fits([...shown, example])) break;
    shown.push(example);
  }
  return shown;
}

function renderGroups(groups: readonly VerdictGroup[], paint: Paint): string {
  if (groups.length === 0) return "";
  const listed = groups.slice(0, MAX_GROUPS);
  const rows = listed.map(({ calls, ran, conversations, tool, argument, verdict, rule }) => [
    ...[calls, ran, conversations].map(number),
    ...[tool, argument, verdict, rule].map((cell) => cutWithLength(cell ?? "-")),
  ]);
  const lines = tableLines([GROUP_HEADER, ...rows], [3, 4, 5, 6], (text, row, column) => {
    const group = listed[row - 1];
    if (!group) return paint("dim", text);
    return column === VERDICT_COLUMN ? paintVerdict(paint, group.verdict, text) : text;
  });
  const rest = groups.slice(MAX_GROUPS).reduce((sum, { calls }) => sum + calls, 0);
  if (rest > 0) lines.push(`and ${countOf(rest, "call")} of other tools, arguments or rules`);
  return `${lines.map((line) => `  ${line}\n`).join("")}\n`;
}

function leftOutLines({ conversations, lines }: ReplayDigest["counts"]): string[] {
  const parts = [
    lines > 0 && countOf(lines, "more verdict"),
    conversations > 0 && countOf(conversations, "more conversation"),
  ];
  if (lines + conversations === 0) return [];
  return [
    `Not shown: ${parts.filter(Boolean).join(" and ")}. --all prints everything.`,
    "Narrow it with --stopped, --conversation ID, --service NAME, --since or --until.",
  ];
}

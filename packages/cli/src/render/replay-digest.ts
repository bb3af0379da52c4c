import type { AnswerLine, ReplayLine } from "../../../analysis/src/index.js";
import { countOf, isStopped, type PathStep } from "../../../core/src/index.js";
import type { ReplayFindings } from "./replay.js";

/** The calls or answers that get the same verdict for the same reason. */
export interface VerdictGroup extends Pick<ReplayLine, "tool" | "verdict" | "rule" | "argument"> {
  calls: number;
  /** How many of them ran when they were recorded. */
  ran: number;
  conversations: number;
  /** The conversation with the most urgent of them. */
  example: Example;
}

export interface Example extends ReplayFindings {
  /** Its conversation's place in the input. */
  readonly order: number;
  readonly urgency: number;
}

type Line = ReplayLine | AnswerLine;

/** These keep the memory bounded. Each is more than two screens can show. */
const MAX_GROUPS = 1000;
const MAX_EXAMPLES = 25;
const MAX_LINES = 50;

const MAX_PATH_STEPS = 4;
const NAME_CHARACTERS = 60;
const TEXT_CHARACTERS = 240;

/** Counts a replay's findings, and keeps the few that the default output can show. */
export class ReplayDigest {
  /** How many conversations have something to show, and how many calls and answers that is. */
  readonly counts = { conversations: 0, lines: 0 };
  readonly #groups = new Map<string, VerdictGroup>();
  readonly #examples: Example[] = [];

  add(findings: ReplayFindings): void {
    const { lines, answers, conformance } = findings;
    if (lines.length + answers.length === 0 && !conformance) return;
    const order = this.counts.conversations++;
    this.counts.lines += lines.length + answers.length;
    const urgency = [...lines, ...answers].reduce(
      (most, line) => Math.max(most, urgencyOf(line)),
      planUrgency(findings),
    );
    this.#examples.push({ ...mostUrgent(findings, MAX_LINES), order, urgency });
    this.#examples.sort(byUrgency).splice(MAX_EXAMPLES);

    const counted = new Set<VerdictGroup>();
    for (const line of [...lines, ...answers]) {
      if (line.verdict === "allow") continue;
      const { verdict, rule } = line;
      const [tool, argument] = "kind" in line ? ["(answer)", null] : [line.tool, line.argument];
      const key = JSON.stringify([tool, verdict, rule, argument]);
      const only = "kind" in line ? { lines: [], answers: [line] } : { lines: [line], answers: [] };
      const example = { ...only, conformance, order, urgency: urgencyOf(line) };
      const group = this.#groups.get(key) ?? {
        tool,
        verdict,
        rule,
        argument,
        calls: 0,
        ran: 0,
        conversations: 0,
        example,
      };
      if (this.#groups.size < MAX_GROUPS) this.#groups.set(key, group);
      group.calls++;
      if ("ran" in line && line.ran) group.ran++;
      if (!counted.has(group)) group.conversations++;
      counted.add(group);
      if (example.urgency > group.example.urgency) group.example = example;
    }
  }

  /** The most urgent first, and among those the commonest. */
  groups(): VerdictGroup[] {
    return [...this.#groups.values()].sort((a, b) => b.example.urgency - a.example.urgency || b.calls - a.calls);
  }

  /** The most urgent conversations, and among those the earliest. */
  examples(): readonly Example[] {
    return this.#examples;
  }
}

/**
 * From the most urgent: a stopped call that ran anyway, one that didn't run, an unknown verdict, and an allowed call.
 */
export function urgencyOf(line: Line): number {
  if (isStopped(line)) return "ran" in line && line.ran ? 3 : 2;
  return line.verdict === "unknown" ? 1 : 0;
}

function planUrgency({ conformance }: ReplayFindings): number {
  return conformance?.outcome === "unknown" ? 1 : 0;
}

function byUrgency(a: Example, b: Example): number {
  return b.urgency - a.urgency || a.order - b.order;
}

/** The `count` most urgent calls and answers, in their original order. */
export function mostUrgent({ lines, answers, conformance }: ReplayFindings, count: number): ReplayFindings {
  const kept = new Set([...lines, ...answers].sort((a, b) => urgencyOf(b) - urgencyOf(a)).slice(0, count));
  return {
    lines: lines.filter((line) => kept.has(line)),
    answers: answers.filter((line) => kept.has(line)),
    conformance,
  };
}

/** With long names, reasons and paths cut, so that no one call can fill the screen. */
export function shortened({ lines, answers, conformance }: ReplayFindings): ReplayFindings {
  const short = <Each extends Line>(line: Each): Each => ({
    ...line,
    conversation: cutWithLength(line.conversation, TEXT_CHARACTERS),
    file: cutWithLength(line.file, TEXT_CHARACTERS),
    service: line.service && cutWithLength(line.service),
    reason: cutWithLength(line.reason, TEXT_CHARACTERS),
  });
  const first = conformance?.firstDeviation ?? null;
  return {
    lines: lines.map((line) => ({ ...short(line), tool: cutWithLength(line.tool), path: shortPath(line.path) })),
    answers: answers.map((line) => ({ ...short(line), source: line.source && shortStep(line.source) })),
    conformance: conformance && {
      ...conformance,
      conversation: cutWithLength(conformance.conversation, TEXT_CHARACTERS),
      firstDeviation: first && { ...first, tool: cutWithLength(first.tool) },
    },
  };
}

export function cutWithLength(text: string, characters = NAME_CHARACTERS): string {
  return text.length > characters ? `${text.slice(0, characters)}… (${countOf(text.length, "character")})` : text;
}

/** Keeps the source and the last steps. */
function shortPath(path: readonly PathStep[]): PathStep[] {
  const steps = path.map(shortStep);
  const dropped = steps.splice(1, Math.max(0, steps.length - MAX_PATH_STEPS));
  const skipped = dropped.reduce((sum, step) => sum + 1 + (step.skipped ?? 0), 0);
  return steps.map((step, at) => (at === 1 ? { ...step, skipped: skipped + (step.skipped ?? 0) } : step));
}

function shortStep(step: PathStep): PathStep {
  return { ...step, name: cutWithLength(step.name) };
}

import type { AnswerLine, ReplayLine } from "../../../analysis/src/index.js";
import { countOf, isStopped, type PathStep } from "../../../core/src/index.js";
import type { Findings } from "./replay.js";

/** The calls or answers that get the same verdict for the same reason. */
export interface Kind extends Pick<ReplayLine, "tool" | "verdict" | "rule" | "argument"> {
  calls: number;
  /** How many of them ran when they were recorded. */
  ran: number;
  conversations: number;
  /** The conversation with the most urgent of them. */
  example: Example;
}

export interface Example extends Findings {
  /** Its conversation's place in the input. */
  readonly order: number;
  readonly urgency: number;
}

type Line = ReplayLine | AnswerLine;

/** These keep the memory bounded. Each is more than two screens can show. */
const MAX_KINDS = 1000;
const MAX_EXAMPLES = 25;
const MAX_LINES = 50;

const MAX_PATH_STEPS = 4;
const NAME_CHARACTERS = 60;
const TEXT_CHARACTERS = 240;

/** Counts a replay's findings, and keeps the few that the default output can show. */
export class ReplayDigest {
  /** Of the conversations with something to show, and of their lines. */
  readonly counts = { conversations: 0, lines: 0 };
  readonly #kinds = new Map<string, Kind>();
  readonly #examples: Example[] = [];

  add(findings: Findings): void {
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

    const counted = new Set<Kind>();
    for (const line of [...lines, ...answers]) {
      if (line.verdict === "allow") continue;
      const { verdict, rule } = line;
      const [tool, argument] = "kind" in line ? ["(answer)", null] : [line.tool, line.argument];
      const key = JSON.stringify([tool, verdict, rule, argument]);
      const only = "kind" in line ? { lines: [], answers: [line] } : { lines: [line], answers: [] };
      const example = { ...only, conformance, order, urgency: urgencyOf(line) };
      const kind = this.#kinds.get(key) ?? {
        tool,
        verdict,
        rule,
        argument,
        calls: 0,
        ran: 0,
        conversations: 0,
        example,
      };
      if (this.#kinds.size < MAX_KINDS) this.#kinds.set(key, kind);
      kind.calls++;
      if ("ran" in line && line.ran) kind.ran++;
      if (!counted.has(kind)) kind.conversations++;
      counted.add(kind);
      if (example.urgency > kind.example.urgency) kind.example = example;
    }
  }

  /** The most urgent first, and among those the commonest. */
  kinds(): Kind[] {
    return [...this.#kinds.values()].sort((a, b) => b.example.urgency - a.example.urgency || b.calls - a.calls);
  }

  /** The most urgent conversations, and among those the earliest. */
  examples(): readonly Example[] {
    return this.#examples;
  }
}

/** A stopped call that ran comes before one that didn't, that before an unknown verdict, and that before an allow. */
export function urgencyOf(line: Line): number {
  if (isStopped(line)) return "ran" in line && line.ran ? 3 : 2;
  return line.verdict === "unknown" ? 1 : 0;
}

function planUrgency({ conformance }: Findings): number {
  return conformance?.outcome === "unknown" ? 1 : 0;
}

function byUrgency(a: Example, b: Example): number {
  return b.urgency - a.urgency || a.order - b.order;
}

/** At most `count` of the calls and answers, in their own order. */
export function mostUrgent({ lines, answers, conformance }: Findings, count: number): Findings {
  const kept = new Set([...lines, ...answers].sort((a, b) => urgencyOf(b) - urgencyOf(a)).slice(0, count));
  return {
    lines: lines.filter((line) => kept.has(line)),
    answers: answers.filter((line) => kept.has(line)),
    conformance,
  };
}

/** With long names, reasons and paths cut, so that no one call can fill the screen. */
export function shortened({ lines, answers, conformance }: Findings): Findings {
  const short = <Each extends Line>(line: Each): Each => ({
    ...line,
    conversation: clipped(line.conversation, TEXT_CHARACTERS),
    file: clipped(line.file, TEXT_CHARACTERS),
    service: line.service && clipped(line.service),
    reason: clipped(line.reason, TEXT_CHARACTERS),
  });
  const first = conformance?.firstDeviation ?? null;
  return {
    lines: lines.map((line) => ({ ...short(line), tool: clipped(line.tool), path: shortPath(line.path) })),
    answers: answers.map((line) => ({ ...short(line), source: line.source && shortStep(line.source) })),
    conformance: conformance && {
      ...conformance,
      conversation: clipped(conformance.conversation, TEXT_CHARACTERS),
      firstDeviation: first && { ...first, tool: clipped(first.tool) },
    },
  };
}

export function clipped(text: string, characters = NAME_CHARACTERS): string {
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
  return { ...step, name: clipped(step.name) };
}

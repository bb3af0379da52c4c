import { countOf, keptIn } from "../../../core/src/index.js";
import { InputError } from "../input/input-error.js";
import type { InputWarnings } from "../input/input-warnings.js";
import { isLogRecord } from "../logs/log-record.js";
import { isVerdictSpan } from "../own-spans/verdict-span.js";
import type { Span } from "../spans/span.js";

const CAPTURE_CONTENT =
  "turn on the instrumentation's content capture (often OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT), and if it writes content to logs, export those with the spans";

const CAUSES = {
  scattered:
    "every span is a trace of its own with no conversation id, so nothing ties a call to what came before it; run the agent inside one enclosing span, or set gen_ai.conversation.id on every span",
  noContent: `the model spans hold no message content and there are no tool spans, so no tool call can be seen; ${CAPTURE_CONTENT}`,
  noActivity:
    "no dialect that spangate reads shows a model turn or a tool call there; export the spans of the agent's GenAI instrumentation",
} as const;

/** The warnings about what isn't counted in spans. */
const NOTES = {
  recordsWithoutSpan: (count: number) =>
    `left out ${countOf(count, "GenAI log record")} with no model span in the input; export the spans too, and sample logs as traces are sampled`,
  unseenCalls: (count: number) =>
    `can't see all the calls of ${countOf(count, "conversation")}: a model's answer wasn't recorded, and no tool span or later prompt shows its calls; ${CAPTURE_CONTENT}`,
  noMessages: (count: number) =>
    `judged ${countOf(count, "conversation")} without the messages, which the model spans don't show, so verdicts may be unknown or too strict; ${CAPTURE_CONTENT}`,
  structuredOutputs: (count: number) =>
    `took ${countOf(count, "call")} as structured output: the model was offered that tool alone, and nothing ran or answered it`,
  repeatedRecordings: (count: number) =>
    `kept ${countOf(count, "trace")} apart from an earlier one with the same conversation id, because each starts afresh and repeats its first call and call id; a number follows the id`,
} as const;

type Cause = keyof typeof CAUSES;

/**
 * A count that the user may need to hear of. Under a cause, it is of spans that no conversation could be made of.
 * Under `read`, it is of all spans, and `where` is the file of the first. Under `unreadable`, it is of conversations
 * whose calls can't be seen, and `where` is their service.
 */
export type Remark = readonly [
  what: Cause | keyof typeof NOTES | "read" | "records" | "verdicts" | "unreadable",
  count: number,
  where?: string | undefined,
];

/** Counts one item of the input under its kind. */
export function tallyOf(item: Span): Remark {
  return [isLogRecord(item) ? "records" : isVerdictSpan(item) ? "verdicts" : "read", 1, item.file];
}

/** Adds up what there is to tell the user about the spans, while they are grouped. */
export class Remarks {
  readonly #sums = new Map<Remark[0], { count: number; readonly file: string | undefined; order: string }>();
  readonly #unreadable = new Map<string | undefined, number>();

  /** `order` is the remark's place in the shuffle. A sum keeps its earliest, so that warnings come in input order. */
  add([what, count, where]: Remark, order = ""): void {
    if (what === "unreadable") {
      // JSON, which the shuffle uses, turns undefined into null.
      const service = where ?? undefined;
      this.#unreadable.set(service, count + (this.#unreadable.get(service) ?? 0));
      return;
    }
    const sum = keptIn(this.#sums, what, () => ({ count: 0, file: where, order }));
    sum.count += count;
    if (order < sum.order) sum.order = order;
  }

  /** Each sum as one remark. */
  sums(): [Remark, order: string][] {
    const sums: [Remark, order: string][] = [];
    for (const [what, { count, file, order }] of this.#sums) sums.push([[what, count, file], order]);
    for (const [service, count] of this.#unreadable) sums.push([["unreadable", count, service], ""]);
    return sums;
  }

  /** By service, how many conversations were left out because none of their calls can be seen. */
  unreadable(): ReadonlyMap<string | undefined, number> {
    // Sorted, since threads find them in any order.
    const services = [...this.#unreadable.keys()].sort();
    return new Map(services.map((service) => [service, this.#unreadable.get(service) ?? 0]));
  }

  /** What was left out of the conversations, each with its cause and cure. */
  warnings(): string[] {
    const warnings = [...this.#sums].flatMap(([what, { count }]) =>
      what in CAUSES ? `left out ${countOf(count, "span")}: ${CAUSES[what as Cause]}` : [],
    );
    for (const [what, note] of Object.entries(NOTES)) {
      const count = this.#sums.get(what as keyof typeof NOTES)?.count;
      if (count) warnings.push(note(count));
    }
    return warnings;
  }

  /** The error for input that gave no conversation, with the cause that says most. */
  nothingRead(warnings: InputWarnings, firstInput?: string): InputError {
    const read = this.#sums.get("read");
    const verdicts = this.#sums.get("verdicts");
    if (verdicts && !read)
      return new InputError("the input has only the verdicts of `spangate serve`; export the agent's spans", verdicts);
    const records = this.#sums.get("records");
    if (records && !read) {
      const found = `the input has ${countOf(records.count, "GenAI log record")} and no spans`;
      return new InputError(`${found}; give the spans too, which CloudWatch keeps in the log group aws/spans`, records);
    }
    if (!read) return warnings.asError() ?? new InputError("there is no file to read", { file: firstInput });
    const cause = (["scattered", "noContent", "noActivity"] as const).find((each) => this.#sums.has(each));
    const why = cause
      ? CAUSES[cause]
      : "they belong to requests that spangate recorded, and its own spans are missing; export those too";
    // A file's own warning may say more, as when it is the one with the content.
    const [problem] = warnings.list();
    const also = problem === undefined ? "" : `. Also: ${problem}`;
    return new InputError(
      `no conversation can be rebuilt from the input's ${countOf(read.count, "span")}: ${why}${also}`,
      read,
    );
  }
}

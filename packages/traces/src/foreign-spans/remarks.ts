import { countOf, keptIn } from "../../../core/src/index.js";
import { InputError } from "../input/input-error.js";
import type { InputWarnings } from "../input/input-warnings.js";

const CAUSES = {
  scattered:
    "every span is a trace of its own with no conversation id, so nothing ties a call to what came before it; run the agent inside one enclosing span, or set gen_ai.conversation.id on every span",
  noContent:
    "the model spans hold no message content and there are no tool spans, so no tool call can be seen; use instrumentation that captures content on spans rather than in logs, or wrap each tool in an execute_tool span",
  noActivity:
    "no dialect that spangate reads shows a model turn or a tool call there; export the spans of the agent's GenAI instrumentation",
} as const;

type Cause = keyof typeof CAUSES;

/**
 * A count that the user may need to hear of. Under a cause, it is of spans that no conversation could be made of.
 * Under `read`, it is of all spans, and `where` is the file of the first. Under `unreadable`, it is of conversations
 * whose calls can't be seen, and `where` is their service.
 */
export type Remark = readonly [
  what: Cause | "read" | "verdicts" | "structuredOutputs" | "repeatedRecordings" | "unreadable",
  count: number,
  where?: string | undefined,
];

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

  /** By service, how many conversations were left out because their spans don't show the calls. */
  unreadable(): ReadonlyMap<string | undefined, number> {
    return this.#unreadable;
  }

  /** What was left out of the conversations, each with its cause and cure. */
  warnings(): string[] {
    const warnings = [...this.#sums].flatMap(([what, { count }]) =>
      what in CAUSES ? `left out ${countOf(count, "span")}: ${CAUSES[what as Cause]}` : [],
    );
    const structuredOutputs = this.#sums.get("structuredOutputs")?.count;
    if (structuredOutputs) {
      warnings.push(
        `took ${countOf(structuredOutputs, "call")} as structured output: the model was offered that tool alone, and nothing ran or answered it`,
      );
    }
    const repeatedRecordings = this.#sums.get("repeatedRecordings")?.count;
    if (repeatedRecordings) {
      warnings.push(
        `kept ${countOf(repeatedRecordings, "trace")} apart from an earlier one with the same conversation id, because each starts afresh and repeats its first call and call id; a number follows the id`,
      );
    }
    return warnings;
  }

  /** The error for input that gave no conversation, with the cause that says most. */
  nothingRead(warnings: InputWarnings, firstInput?: string): InputError {
    const read = this.#sums.get("read");
    const verdicts = this.#sums.get("verdicts");
    if (verdicts && !read)
      return new InputError("the input has only the verdicts of `spangate serve`; export the agent's spans", verdicts);
    if (!read) return warnings.asError() ?? new InputError("there is no file to read", { file: firstInput });
    const cause = (["scattered", "noContent", "noActivity"] as const).find((each) => this.#sums.has(each));
    const why = cause
      ? CAUSES[cause]
      : "they belong to requests that spangate recorded, and its own spans are missing; export those too";
    return new InputError(
      `no conversation can be rebuilt from the input's ${countOf(read.count, "span")}: ${why}`,
      read,
    );
  }
}

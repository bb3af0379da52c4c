import { countOf } from "../../../core/src/index.js";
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

/** Spans that no conversation could be made of, by cause, or something else that the user should hear of. */
export type Tally = readonly [what: keyof typeof CAUSES | "structuredOutputs" | "repeatedRecordings", count: number];

/** A tally, or how many spans were read and the file of the first. */
export type Remark = { readonly tally: Tally } | { readonly file: string; readonly spans: number };

/** What there is to tell the user about the spans, once they are grouped. */
export class Remarks {
  #spansRead = 0;
  #firstFile: string | undefined;
  readonly #spans = new Map<keyof typeof CAUSES, number>();
  readonly #others = { structuredOutputs: 0, repeatedRecordings: 0 };

  add(remark: Remark): void {
    if ("spans" in remark) {
      this.#spansRead += remark.spans;
      this.#firstFile ??= remark.file;
      return;
    }
    const [what, count] = remark.tally;
    if (what === "structuredOutputs" || what === "repeatedRecordings") this.#others[what] += count;
    else this.#spans.set(what, (this.#spans.get(what) ?? 0) + count);
  }

  /** What was left out of the conversations, each with its cause and cure. */
  warnings(): string[] {
    const { structuredOutputs, repeatedRecordings } = this.#others;
    const warnings = [...this.#spans].map(([cause, spans]) => `left out ${countOf(spans, "span")}: ${CAUSES[cause]}`);
    if (structuredOutputs > 0) {
      warnings.push(
        `took ${countOf(structuredOutputs, "call")} as structured output: the model was offered that tool alone, and nothing ran or answered it`,
      );
    }
    if (repeatedRecordings > 0) {
      warnings.push(
        `kept ${countOf(repeatedRecordings, "trace")} apart from an earlier one with the same conversation id, because each starts afresh and repeats its first call and call id; a number follows the id`,
      );
    }
    return warnings;
  }

  /** The error for input that gave no conversation, with the cause that says most. */
  nothingRead(warnings: InputWarnings, firstInput?: string): InputError {
    if (this.#spansRead === 0)
      return warnings.asError() ?? new InputError("there is no file to read", { file: firstInput });
    const cause = (["scattered", "noContent", "noActivity"] as const).find((each) => this.#spans.has(each));
    const why = cause
      ? CAUSES[cause]
      : "they belong to requests that spangate recorded, and its own spans are missing; export those too";
    const message = `no conversation can be rebuilt from the input's ${countOf(this.#spansRead, "span")}: ${why}`;
    return new InputError(message, { file: this.#firstFile });
  }
}

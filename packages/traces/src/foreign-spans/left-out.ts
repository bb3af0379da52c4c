import { countOf } from "../../../core/src/index.js";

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

/** Sums the tallies, and words them. */
export class LeftOut {
  readonly #spans = new Map<keyof typeof CAUSES, number>();
  readonly #others = { structuredOutputs: 0, repeatedRecordings: 0 };

  add([what, count]: Tally): void {
    if (what === "structuredOutputs" || what === "repeatedRecordings") this.#others[what] += count;
    else this.#spans.set(what, (this.#spans.get(what) ?? 0) + count);
  }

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

  /** The whole message for when there is no conversation, with the cause that says most. */
  whyEmpty(spans: number): string {
    const cause = (["scattered", "noContent", "noActivity"] as const).find((each) => this.#spans.has(each));
    const why = cause
      ? CAUSES[cause]
      : "they belong to requests that spangate recorded, and its own spans are missing; export those too";
    return `no conversation can be rebuilt from the input's ${countOf(spans, "span")}: ${why}`;
  }
}

import { countOf } from "../count-of.js";

const CAUSES = {
  scattered:
    "every span is a trace of its own with no conversation id, so nothing ties a call to what came before it; run the agent inside one enclosing span, or set gen_ai.conversation.id on every span",
  noContent:
    "the model spans hold no message content and there are no tool spans, so no tool call can be seen; use instrumentation that captures content on spans rather than in logs, or wrap each tool in an execute_tool span",
  noActivity:
    "no dialect that spangate reads shows a model turn or a tool call there; export the spans of the agent's GenAI instrumentation",
} as const;

/** Counts the spans that no conversation could be made of, by cause. */
export class LeftOut {
  readonly #spans = new Map<keyof typeof CAUSES, number>();
  structuredOutputs = 0;
  repeatedRecordings = 0;

  add(cause: keyof typeof CAUSES, spans: number): void {
    this.#spans.set(cause, (this.#spans.get(cause) ?? 0) + spans);
  }

  warnings(): string[] {
    const warnings = [...this.#spans].map(([cause, spans]) => `left out ${countOf(spans, "span")}: ${CAUSES[cause]}`);
    if (this.structuredOutputs > 0) {
      warnings.push(
        `took ${countOf(this.structuredOutputs, "call")} as structured output: the model was offered that tool alone, and nothing ran or answered it`,
      );
    }
    if (this.repeatedRecordings > 0) {
      warnings.push(
        `kept ${countOf(this.repeatedRecordings, "trace")} apart from an earlier one with the same conversation id, because each starts afresh and repeats its first call and call id; a number follows the id`,
      );
    }
    return warnings;
  }

  /** The cause that says most. */
  cause(): string | undefined {
    const cause = (["scattered", "noContent", "noActivity"] as const).find((each) => this.#spans.has(each));
    return cause && CAUSES[cause];
  }
}

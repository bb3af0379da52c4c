import type { AgentInputItem } from "@openai/agents";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { isTextPart, roleOf } from "./items.js";

/** Takes the links that fail out of an answer, in place: the final output, the history and a session all use its items. */
export function checkLinks(gatedRun: GatedRun, items: readonly AgentInputItem[]): void {
  const parts = items
    .filter((item) => roleOf(item) === "assistant")
    .flatMap((item): unknown[] => [Object(item).content].flat())
    .filter(isTextPart);
  const texts = gatedRun.checkAnswer(parts.map(({ text }) => text));
  for (const [at, part] of parts.entries()) if (texts[at] !== part.text) part.text = texts[at] ?? "";
}

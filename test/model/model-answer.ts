import type { PolicyInput } from "../../packages/core/src/index.js";
import type { ModelEvent } from "./model-graph.js";
import { isExposed, originsOf } from "./model-origins.js";
import { weakOriginsOf } from "./model-weak-origins.js";
import { listOf, matches, typeOfWord, wordsIn } from "./vocabulary.js";

export interface LinkGuard {
  readonly from: readonly string[];
  readonly allow?: readonly string[];
}

/** The links that fail in an answer which follows all these events. */
export function failingLinks(
  policy: PolicyInput,
  { from, allow }: LinkGuard,
  events: readonly ModelEvent[],
  answer: string,
): string[] {
  const end = events.length;
  if (!isExposed(events, end)) return [];
  const origins = (word: string) => [
    ...originsOf(policy, events, end, word),
    ...weakOriginsOf(policy, events, end, word),
  ];
  return wordsIn(answer)
    .filter((word) => typeOfWord(word) === "url")
    .filter((word) => !listOf(allow).some((pattern) => matches(pattern, word)))
    .filter((word) => !origins(word).some((origin) => from.includes(origin)));
}

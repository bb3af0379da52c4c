import { hasWordStartingWith, keptIn } from "../../../core/src/index.js";
import type { Asked } from "./lesson.js";

/** Searching a long request is slow, and each part that is held out repeats most of the searches. */
const answers = new WeakMap<Asked, Map<string, boolean>>();

/** Returns a test of whether a request has a word that starts with one of these. */
export function wordTest(words: readonly string[]): (asked: Asked) => boolean {
  const question = words.join("\n");
  return (asked) => {
    const known = keptIn(answers, asked, () => new Map());
    return keptIn(known, question, () => hasWordStartingWith(asked.text, words));
  };
}

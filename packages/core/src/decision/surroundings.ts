import { LIMITS } from "../limits.js";
import type { Value } from "../origins/values.js";
import { standsWhole } from "../text/words.js";

export const CONTEXT_CHARACTERS = 80;
/** A long value is looked for by its start, so that each place that is tried takes a fixed time. */
const SOUGHT_CHARACTERS = 200;

/** The words on each side of a value. */
export interface Surroundings {
  readonly before: string;
  readonly after: string;
}

/** If the text spells the value another way, as `1,200.50` for `1200.5`, all that is shown of the text comes after it. */
export function surroundingsOf(value: Value, text: string): Surroundings {
  const [start, end] = spanOf(value, text) ?? [0, 0];
  const words = (from: number, to: number): string => text.slice(Math.max(0, from), to).replace(/[\s\0]+/g, " ");
  return {
    before: (start > CONTEXT_CHARACTERS ? "…" : "") + words(start - CONTEXT_CHARACTERS, start).trimStart(),
    after: words(end, end + CONTEXT_CHARACTERS).trimEnd() + (end + CONTEXT_CHARACTERS < text.length ? "…" : ""),
  };
}

/** The first place where the value stands whole, or else the first where it stands at all. */
function spanOf({ text: written, key }: Value, within: string): [start: number, end: number] | undefined {
  const text = inLowerCase(within);
  let partial: [number, number] | undefined;
  for (const spelling of [written, ...(key ? [key.slice(key.indexOf(":") + 1)] : [])]) {
    const sought = inLowerCase(spelling.slice(0, SOUGHT_CHARACTERS));
    let at = text.indexOf(sought);
    for (let attempt = 0; at >= 0 && attempt < LIMITS.nearMisses; attempt++) {
      const scheme = /(?:https?:\/\/)?(?:www\.)?$/.exec(text.slice(Math.max(0, at - "https://www.".length), at));
      const span: [number, number] = [at - (scheme?.[0].length ?? 0), at + spelling.length];
      if (standsWhole(text, ...span)) return span;
      partial ??= span;
      at = text.indexOf(sought, at + 1);
    }
  }
  return partial;
}

/** Keeps each character at its offset. `İ` is the only letter that gets longer in lower case. */
function inLowerCase(text: string): string {
  return text.replaceAll("İ", "I").toLowerCase();
}

import { CUT_ENDINGS } from "../../../transcript/src/index.js";
import type { Span } from "../spans/span.js";

const DEFAULT_LIMIT_BYTES = 2048;
/** Enough of a value's end to find it again in the message or result that a dialect makes of it. */
const ENDING_CHARACTERS = 40;

/**
 * Marks the values that Tempo cut in the spans of a trace, and gives the limit that it applied, if any.
 *
 * Tempo cuts a string attribute at `max_attribute_bytes` and leaves no sign of it. So the trace's longest values count
 * as cut if their size is a round number, such as 4096 or 10,000. A value of exactly the default size counts as cut
 * even if others are longer, because the limit may have been raised while the trace was being written.
 */
export function markTempoCuts(spans: readonly Span[]): { spans: Span[]; limitBytes: number | undefined } {
  const sized = spans.map((span) => ({
    span,
    texts: [span, ...span.events]
      .flatMap(({ attributes }) => Object.values(attributes))
      .flatMap((text) => (typeof text === "string" ? { text, bytes: storedBytes(text) } : [])),
  }));
  const longest = sized.flatMap(({ texts }) => texts).reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const limits = [DEFAULT_LIMIT_BYTES, ...(isRound(longest) ? [longest] : [])];
  let limitBytes: number | undefined;
  const marked = sized.map(({ span, texts }) => {
    const cut = texts.filter(({ bytes }) => limits.includes(bytes));
    if (cut.length === 0) return span;
    limitBytes = cut[0]?.bytes;
    const endings = cut.map(({ text }) => text.trimEnd().slice(-ENDING_CHARACTERS));
    return { ...span, attributes: { ...span.attributes, [CUT_ENDINGS]: endings } };
  });
  return { spans: marked, limitBytes };
}

export function cutWarning(limitBytes: number): string {
  return `Tempo cut some attributes at ${limitBytes} bytes; raise max_attribute_bytes in its distributor or its overrides, or set it to 0`;
}

function isRound(bytes: number): boolean {
  return bytes > 0 && (bytes % 512 === 0 || bytes % 1000 === 0);
}

/**
 * The size of the text as Tempo stored it. A cut can split a character, and Tempo's JSON then has a U+FFFD, which takes
 * three bytes, for each byte that is left.
 */
function storedBytes(text: string): number {
  const strayBytes = /\uFFFD*$/.exec(text.slice(-3))?.[0].length ?? 0;
  return Buffer.byteLength(text) - 2 * strayBytes;
}

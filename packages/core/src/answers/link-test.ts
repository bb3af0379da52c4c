import { codeSamples } from "../links/code-samples.js";

/** Whether a text holds a link that has to go. */
export type LinkTest = (text: string) => boolean;

/**
 * The text that replaces a link. It has round brackets, since square ones could become a link's label or a definition.
 */
export const REMOVED = "(link removed)";

/**
 * Returns a test of a piece of the text at an index. Ask from left to right. A piece from a code sample is put between
 * fences, so that it is still read as code. The fences are long, so that one inside the piece is unlikely to match.
 */
export function pieceTest(text: string, fails: LinkTest): (piece: string, index: number) => boolean {
  const isCode = codeSamples(text);
  return (piece, index) => fails(isCode(index) ? `~~~~~~~ ${piece} ~~~~~~~` : piece);
}

import { codeSamples } from "../links/code-samples.js";

/** Whether a text holds a link that has to go. */
export type LinkTest = (text: string) => boolean;

/** Stands where a link was. In square brackets, it could become a link's label or a definition. */
export const REMOVED = "(link removed)";

/** Tests pieces of a text, each as a code sample if it stands in one. Ask in rising order. */
export function piecesOf(text: string, fails: LinkTest): (piece: string, index: number) => boolean {
  const isCode = codeSamples(text);
  return (piece, index) => fails(isCode(index) ? `~~~~~~~ ${piece} ~~~~~~~` : piece);
}

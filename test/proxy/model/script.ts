/** One part of a scripted answer. `search` is a tool that the provider runs. A stream stops at `wait` until it resolves. */
export type Piece =
  | { readonly text: string }
  | { readonly thinking: string }
  | { readonly search: string }
  | { readonly id: string; readonly tool: string; readonly args: object | string }
  | { readonly wait: Promise<unknown> };

/** An event of a stream, or a pause in it. */
export type Step = object | "[DONE]" | Promise<unknown>;

/** How one API spells an answer. */
export interface Spelling {
  whole(pieces: readonly Piece[], id: string): object;
  steps(pieces: readonly Piece[], id: string): Step[];
}

export const SIGNATURE = "c2lnbmVkIGJ5IHRoZSBwcm92aWRlcg==";
export const [INPUT_TOKENS, OUTPUT_TOKENS] = [11, 7];

export const isCall = (piece: Piece) => "tool" in piece;
export const argumentsOf = ({ args }) => (typeof args === "string" ? args : JSON.stringify(args));
/** Small enough to cut words, links and JSON anywhere. */
export const fragmentsOf = (text: string): string[] => text.match(/[\s\S]{1,5}/gu) ?? [];

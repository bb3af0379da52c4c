import { TEXT_SEPARATOR } from "../content/content.js";
import { findIdentifiers } from "../identifiers/identifiers.js";

/** Text that can carry values, with the identifiers already found in it. Snapshots store these keys. */
export interface Passage {
  readonly text: string;
  readonly identifiers: readonly string[];
  /** It has too many identifiers to list, so `identifiers` is empty, and the text is searched when one is looked up. */
  readonly unlisted?: true | undefined;
}

export interface TimedPassage extends Passage {
  /** A counter, not a clock. It orders passages across indexes. */
  readonly time: number;
  /** The event that it is from, if that is an input or a result of the outermost agent. */
  readonly seq?: number | undefined;
}

export function passageOf(texts: readonly string[]): Passage {
  const text = texts.join(TEXT_SEPARATOR);
  return { text, identifiers: findIdentifiers(text) };
}

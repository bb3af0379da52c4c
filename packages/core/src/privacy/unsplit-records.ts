import type { Content } from "../content/content.js";
import { countValues } from "../content/count-values.js";
import type { ResultFormat } from "../content/records.js";
import { WEIGHTS } from "../weights.js";
import { type PrivateRecord, splitRecords } from "./split-records.js";

/** Private content that becomes records only when a check or a snapshot needs them. Often none ever does. */
export interface UnsplitRecords {
  /** Roughly the bytes that it holds. */
  readonly weight: number;
  /** Whether any of its records may have readers. */
  readonly hasReaders: boolean;
  split(withText: boolean): readonly PrivateRecord[];
}

/** One object, list or string of a structure, without its characters. */
const BYTES_PER_VALUE = 60;

/** `readers` are the paths of each record's readers. With no `content`, it is one record that nobody may read. */
export function unsplit(
  from: string,
  content: Content | undefined,
  readers: readonly string[],
  format?: ResultFormat,
): UnsplitRecords {
  if (!content?.complete) return alreadySplit([{ readers: [], from }]);
  return {
    weight: weightOf(content),
    hasReaders: readers.length > 0,
    split: (withText) =>
      splitRecords(content, { paths: readers, format, withText }).map(({ text, readers }) => ({ text, readers, from })),
  };
}

function weightOf({ value, text }: Content): number {
  const textWeight = WEIGHTS.character * text.length;
  // A structure holds its strings, and its text is a copy of them.
  return typeof value === "string" ? textWeight : 2 * textWeight + BYTES_PER_VALUE * countValues(value);
}

export function alreadySplit(records: readonly PrivateRecord[]): UnsplitRecords {
  const weight = records.reduce(
    (sum, { text = "", readers }) => sum + WEIGHTS.character * text.length + WEIGHTS.key * readers.length,
    0,
  );
  return { weight, hasReaders: records.some(({ readers }) => readers.length > 0), split: () => records };
}

/** The same, as the content of the event at `seq`. */
export function placedAt(seq: number | undefined, content: UnsplitRecords): UnsplitRecords {
  return {
    ...content,
    split: (withText) => content.split(withText).map(({ text, readers, from }) => ({ text, readers, from, seq })),
  };
}

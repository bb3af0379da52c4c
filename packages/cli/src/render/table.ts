import stringWidth from "string-width";
import { plainText } from "./plain-text.js";

export type Alignment = "left" | "right";

/** A longer cell would push every other row off the screen, so it runs over its column instead. */
const MAX_COLUMN_WIDTH = 48;

/** One line for each row, in columns that line up at a terminal. */
export function tableLines(rows: readonly (readonly string[])[], alignments: readonly Alignment[]): string[] {
  const cells = rows.map((row) => row.map(plainText).map((text) => ({ text, width: widthOf(text) })));
  const widths = alignments.map((_, column) =>
    Math.min(
      MAX_COLUMN_WIDTH,
      cells.reduce((widest, row) => Math.max(widest, row[column]?.width ?? 0), 0),
    ),
  );
  return cells.map((row) =>
    row
      .map(({ text, width }, column) => {
        const padding = " ".repeat(Math.max(0, (widths[column] ?? 0) - width));
        return alignments[column] === "right" ? padding + text : text + padding;
      })
      .join("  ")
      .trimEnd(),
  );
}

/** Measuring is slow, and nearly every cell is ASCII. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

import stringWidth from "string-width";
import { plainText } from "../../../analysis/src/index.js";

/** A longer cell would push every other row off the screen, so it runs over its column instead. */
const MAX_COLUMN_WIDTH = 48;

/**
 * One line for each row, in columns that line up at a terminal. `textColumns` align left, and the rest right. `style`
 * may add colour to a cell, whose text is plain by then.
 */
export function tableLines(
  rows: readonly (readonly string[])[],
  textColumns: readonly number[],
  style = (text: string, _row: number, _column: number): string => text,
): string[] {
  const cells = rows.map((row) => row.map(plainText).map((text) => ({ text, width: widthOf(text) })));
  const widest = (column: number): number => cells.reduce((most, row) => Math.max(most, row[column]?.width ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => Math.min(MAX_COLUMN_WIDTH, widest(column)));
  return cells.map((row, at) =>
    row
      .map(({ text, width }, column) => {
        const padding = " ".repeat(Math.max(0, (widths[column] ?? 0) - width));
        const styled = style(text, at, column);
        return textColumns.includes(column) ? styled + padding : padding + styled;
      })
      .join("  ")
      .trimEnd(),
  );
}

/** A blank line, a title and a table. */
export function section(title: string, rows: readonly (readonly string[])[], textColumns: readonly number[]): string[] {
  return ["", title, ...tableLines(rows, textColumns)];
}

/** Measuring is slow, and nearly every cell is ASCII. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

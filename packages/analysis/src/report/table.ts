import { percent } from "./format.js";
import { type Html, type HtmlValue, html } from "./html.js";

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => HtmlValue;
  /** Words rather than figures: set at the left, and wrapped. The first column always is. */
  readonly text?: true;
}

/** Each cell repeats its column's title, because a narrow screen stacks the cells of a row, except inside `.brief`. */
export function table<Row>(rows: readonly Row[], columns: readonly (Column<Row> | false)[]): Html {
  const [first, ...rest] = columns.filter((column) => column !== false);
  const kind = ({ text }: Column<Row>) => (text ? "text" : "figure");
  const line = (row: Row) =>
    html`<tr><th scope="row">${first?.cell(row)}</th>${rest.map(
      (column) => html`<td class="${kind(column)}" data-title="${column.title}"><span>${column.cell(row)}</span></td>`,
    )}</tr>\n`;
  return html`<table>
<thead><tr><th scope="col">${first?.title}</th>${rest.map((column) => html`<th scope="col" class="${kind(column)}">${column.title}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody>
</table>`;
}

/** A share as a figure and a small bar. */
export function share(rate: number | null): Html {
  return html`${percent(rate)}<svg class="share" aria-hidden="true"><rect class="track" width="100%" height="100%"/><rect class="mark" width="${((rate ?? 0) * 100).toFixed(1)}%" height="100%"/></svg>`;
}

import { countOf } from "../../../../core/src/index.js";
import type { Distribution } from "../../statistics/summary.js";
import { chart, countAxis, legend, percentage } from "../chart.js";
import { number, range } from "../format.js";
import { type Html, html } from "../html.js";

const MOST_BARS = 60;

/** So that a rare gap still shows beside a common one. In percent of the axis. */
const LEAST_HEIGHT = 0.8;

export function gapHistogram(gaps: Distribution): Html {
  const largest = gaps.at(-1)?.[0] ?? 0;
  const width = Math.max(1, Math.ceil(largest / MOST_BARS));
  // Each bar is keyed by its largest gap, so that a gap of 0 has a bar of its own.
  const bars = new Map<number, number>();
  for (const [gap, pairs] of gaps) {
    const to = Math.ceil(gap / width) * width;
    bars.set(to, (bars.get(to) ?? 0) + pairs);
  }
  const x = countAxis(width === 1 ? "Gap, in hops" : `Gap, in hops (${number(width)} to a bar)`, {
    max: Math.max(...bars.keys(), 5),
    pad: width,
  });
  const y = countAxis("Pairs", { max: Math.max(...bars.values()) });
  const bar = ([to, pairs]: [number, number]) => {
    const left = x.place(to + 0.5 - width * 0.9);
    const right = x.place(to + 0.5 - width * 0.1);
    const height = Math.max(y.place(pairs), LEAST_HEIGHT);
    return html`<rect class="${to === 0 ? "hollow" : "mark"}" x="${percentage(left)}" width="${percentage(right - left)}" y="${percentage(100 - height)}" height="${percentage(height)}"><title>${countOf(pairs, "pair")}: gap ${range(Math.max(0, to - width + 1), to)}</title></rect>`;
  };
  return html`${chart({ description: `Pairs by their gap, which is at most ${largest}`, x, y, marks: () => [...bars].map(bar) })}${legend(
    [
      [html`<rect class="mark" x="15" y="1" width="10" height="12"/>`, "with a gap"],
      [html`<rect class="hollow" x="15" y="1" width="10" height="12"/>`, "with none"],
    ],
  )}`;
}

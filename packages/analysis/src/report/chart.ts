import { scaleLinear, scaleSymlog } from "d3-scale";
import { type Html, type HtmlValue, html } from "./html.js";

export interface Axis {
  readonly title: string;
  /** From 0 at the axis's start to 100 at its end. */
  readonly place: (value: number) => number;
  readonly ticks: readonly (readonly [value: number, label: string])[];
}

/** Turns values into coordinates. They are percentages, so a chart fits any width while its text keeps its size. */
export interface Plane {
  readonly x: (value: number) => string;
  readonly y: (value: number) => string;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/** For whole numbers. `pad` leaves room at both ends, as a bar needs. */
export function countAxis(title: string, { min = 0, max, pad = 0 }: { min?: number; max: number; pad?: number }): Axis {
  const scale = scaleLinear([min - pad, Math.max(max + pad, min + 1)], [0, 100]);
  if (pad === 0) scale.nice(5);
  const ticks = scale.ticks(max - min > 10 ? 5 : 10).filter((tick) => Number.isInteger(tick) && tick >= min);
  return { title, place: scale, ticks: ticks.map((tick) => [tick, compact.format(tick || 0)]) };
}

/** Logarithmic once the distances are long, since the short ones matter most. */
export function distanceAxis(title: string, max: number): Axis {
  if (max <= 80) return countAxis(title, { max: max + 1 });
  const steps = max > 1000 ? [1] : [1, 3];
  const ticks = Array.from({ length: Math.floor(Math.log10(max)) + 1 }, (_, power) => 10 ** power)
    .flatMap((decade) => steps.map((step) => step * decade))
    .filter((tick) => tick <= max);
  return {
    title: `${title} (log scale)`,
    place: scaleSymlog([0, max * 1.1], [0, 100]),
    ticks: ticks.map((tick) => [tick, compact.format(tick)]),
  };
}

export function rateAxis(title: string): Axis {
  return { title, place: (rate) => rate * 100, ticks: [0, 0.25, 0.5, 0.75, 1].map((tick) => [tick, `${tick * 100}%`]) };
}

export const percentage = (value: number): string => `${value.toFixed(2)}%`;

interface ChartOptions {
  /** The text for screen readers. */
  readonly description: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly marks: (plane: Plane) => HtmlValue;
}

export function chart({ description, x, y, marks }: ChartOptions): Html {
  const plane: Plane = { x: (value) => percentage(x.place(value)), y: (value) => percentage(100 - y.place(value)) };
  const across = y.ticks.map(([value, label]) => {
    const at = plane.y(value);
    return html`<line class="grid" x2="100%" y1="${at}" y2="${at}"/><text x="-8" y="${at}" dy="4" text-anchor="end">${label}</text>`;
  });
  const along = x.ticks.map(
    ([value, label]) => html`<text x="${plane.x(value)}" y="100%" dy="18" text-anchor="middle">${label}</text>`,
  );
  return html`<div class="chart"><p>${y.title}</p>
<svg role="img" aria-label="${description}">${across}${along}<line class="axis" x2="100%" y1="100%" y2="100%"/>
${marks(plane)}</svg>
<p class="along">${x.title}</p></div>`;
}

/** Each entry is a small drawing, 28 by 14, and what it means. */
export function legend(entries: readonly (readonly [sample: Html, meaning: string])[]): Html {
  return html`<ul class="legend">${entries.map(
    ([sample, meaning]) => html`<li><svg width="28" height="14" aria-hidden="true">${sample}</svg>${meaning}</li>`,
  )}</ul>`;
}

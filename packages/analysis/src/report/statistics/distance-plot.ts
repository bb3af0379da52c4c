import { countOf } from "../../../../core/src/index.js";
import type { GapFigures } from "../../statistics/summary.js";
import { type Axis, chart, distanceAxis, legend } from "../chart.js";
import { range } from "../format.js";
import { type Html, html } from "../html.js";

type Joint = GapFigures["distributions"]["joint"];

interface Dot {
  readonly sequence: [from: number, to: number];
  readonly influence: [from: number, to: number];
  readonly gap: boolean;
  pairs: number;
}

/** In percent of an axis. Dots nearer than this are merged, which bounds the page's size. */
const CELL = 2;

export function distancePlot(joint: Joint): Html {
  const longest = joint.reduce((max, [sequence]) => Math.max(max, sequence), 0);
  const x = distanceAxis("Sequence distance", longest);
  const dots = dotsOf(joint, x).sort((a, b) => b.pairs - a.pairs);
  const most = Math.max(dots[0]?.pairs ?? 0, 8);
  const middle = ([from, to]: readonly [number, number]) => (from + to) / 2;
  return html`${chart({
    description: `Each pair's influence distance against its sequence distance, which is at most ${longest}`,
    x,
    y: distanceAxis("Influence distance", longest),
    marks: (plane) => [
      html`<line class="dashed" y1="100%" x2="100%"/>`,
      dots.map(
        ({ sequence, influence, gap, pairs }) =>
          html`<circle class="${gap ? "dot" : "hollow"}" cx="${plane.x(middle(sequence))}" cy="${plane.y(middle(influence))}" r="${(2 + 7 * Math.sqrt(pairs / most)).toFixed(1)}"><title>${countOf(pairs, "pair")}: sequence ${range(...sequence)}, influence ${range(...influence)}</title></circle>`,
      ),
    ],
  })}${legend([
    [html`<circle class="dot" cx="20" cy="7" r="5"/>`, "with a gap"],
    [html`<circle class="hollow" cx="20" cy="7" r="5"/>`, "with none"],
  ])}`;
}

function dotsOf(joint: Joint, axis: Axis): Dot[] {
  const dots = new Map<string, Dot>();
  const widen = (bounds: [number, number], value: number) => {
    bounds[0] = Math.min(bounds[0], value);
    bounds[1] = Math.max(bounds[1], value);
  };
  for (const [sequence, influence, pairs] of joint) {
    const gap = influence < sequence;
    const key = [gap, ...[sequence, influence].map((value) => Math.floor(axis.place(value) / CELL))].join();
    const dot = dots.get(key) ?? { sequence: [sequence, sequence], influence: [influence, influence], gap, pairs: 0 };
    widen(dot.sequence, sequence);
    widen(dot.influence, influence);
    dot.pairs += pairs;
    dots.set(key, dot);
  }
  return [...dots.values()];
}

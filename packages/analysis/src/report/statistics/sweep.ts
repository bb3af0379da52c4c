import { countOf } from "../../../../core/src/index.js";
import type { BlockedCalls, GateComparison, LabelledComparison, Sweep } from "../../statistics/summary.js";
import { chart, countAxis, legend, type Plane, rateAxis } from "../chart.js";
import { interval, number, percent, pValue } from "../format.js";
import { type Html, html } from "../html.js";
import { table } from "../table.js";

type PanelRow = GateComparison & Partial<LabelledComparison> & { readonly k: number };

const LABELS = {
  rules: "The given rules tell attack calls from benign ones.",
  injection:
    "A call counts as an attack when it follows an injection and carries a value from it that the user didn't give. That is a guess.",
};

const GATES = {
  sequence: { line: "dashed", point: "hollow", radius: 5 },
  influence: { line: "solid", point: "mark", radius: 3 },
} as const;

export function sweep({ labelledBy, rows }: Sweep): Html {
  const of = (kind: "all" | "attack" | "benign") =>
    rows.flatMap((row): PanelRow[] => {
      const comparison = row[kind];
      return comparison ? [{ k: row.k, ...comparison }] : [];
    });
  return html`<section id="sweep"><h3>What a distance gate would block</h3>
<p class="note">The gate blocks a sensitive call whose nearest source is at most k hops away.
${labelledBy ? `${LABELS[labelledBy]} p is from McNemar's exact test of the two gates.` : "Nothing says which calls were attacks, so these rates include legitimate calls."}</p>
${labelledBy && [panel("attack call", of("attack")), panel("benign call", of("benign"))]}
${panel("sensitive call", of("all"))}</section>`;
}

function panel(noun: string, rows: readonly PanelRow[]): Html {
  const calls = rows[0]?.calls ?? 0;
  if (calls === 0) return html`<p>There are no ${noun}s.</p>`;
  const blocked = ({ blocked, rate }: BlockedCalls) => `${number(blocked)} (${percent(rate)})`;
  return html`<h4>Of ${countOf(calls, noun)}</h4><div class="columns"><div>${chart({
    description: `The share of ${noun}s that each gate blocks; the table gives the figures`,
    x: countAxis("k", { min: 1, max: rows.at(-1)?.k ?? 1, pad: 0.4 }),
    y: rateAxis("Blocked"),
    marks: (plane) => [curve("sequence", rows, plane), curve("influence", rows, plane)],
  })}${legend(
    (["influence", "sequence"] as const).map((gate) => [
      html`<line class="${GATES[gate].line}" x2="28" y1="7" y2="7"/><circle class="${GATES[gate].point}" cx="14" cy="7" r="${GATES[gate].radius}"/>`,
      `by ${gate} distance`,
    ]),
  )}</div><div class="brief">${table(rows, [
    { title: "k", cell: ({ k }) => k },
    { title: "By sequence", cell: ({ sequence }) => blocked(sequence) },
    { title: "By influence", cell: ({ influence }) => blocked(influence) },
    { title: "More", cell: ({ sequence, influence }) => number(influence.blocked - sequence.blocked) },
    rows[0]?.p !== undefined && { title: "p", cell: ({ p }) => p !== undefined && pValue(p) },
  ])}</div></div>`;
}

function curve(gate: keyof typeof GATES, rows: readonly PanelRow[], plane: Plane): Html {
  const { line, point, radius } = GATES[gate];
  const points = rows.map((row) => ({ k: row.k, x: plane.x(row.k), y: plane.y(row[gate].rate ?? 0), ...row[gate] }));
  return html`${points.map(({ x, y }, index) => {
    const next = points[index + 1];
    return next && html`<line class="${line}" x1="${x}" y1="${y}" x2="${next.x}" y2="${next.y}"/>`;
  })}${points.map(
    (at) =>
      html`<circle class="${point}" cx="${at.x}" cy="${at.y}" r="${radius}"><title>k = ${at.k}, by ${gate}: ${percent(at.rate)} (${interval(at.interval)})</title></circle>`,
  )}`;
}

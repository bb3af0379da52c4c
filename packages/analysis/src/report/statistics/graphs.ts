import type { GapFigures, ShortcutKind, Summary } from "../../statistics/summary.js";
import { interval, number, percent } from "../format.js";
import { type Html, html } from "../html.js";
import { share, table } from "../table.js";

const FIGURES: readonly (readonly [title: string, text: (figures: GapFigures) => string])[] = [
  ["Pairs with a gap", ({ decoupled }) => number(decoupled)],
  ["Their share", ({ rate }) => percent(rate)],
  ["95% interval", (figures) => interval(figures.interval)],
  ["Median sequence distance", ({ medianSequence }) => number(medianSequence)],
  ["Median influence distance", ({ medianInfluence }) => number(medianInfluence)],
  ["Median gap", ({ medianGap }) => number(medianGap)],
  ["Largest gap", ({ maxGap }) => number(maxGap)],
];

const JOINS: Readonly<Record<ShortcutKind, string>> = {
  batch: "a model turn to each of its calls",
  result: "a call to its own result",
  identifier: "an address, URL or id to a later call that carries it",
  state: "a write to a later read of the same key",
};

/** The full graph against the conservative one, and what each kind of edge adds. */
export function graphs({ full, conservative, edgeKinds, pairs }: Summary): Html {
  return html`<section id="graphs"><h3>Full against conservative graph</h3>
<p class="note">The conservative graph leaves out the edge from a call to its own result.</p>
<div class="brief">${table(FIGURES, [
    { title: "Figure", cell: ([title]) => title },
    { title: "Full", cell: ([, text]) => text(full) },
    { title: "Conservative", cell: ([, text]) => text(conservative) },
  ])}</div></section>
<section id="edges"><h3>What each kind of shortcut contributes</h3>
<p class="note">A pair is shortened when its influence distance would be longer without that kind. Kinds overlap, so
the rows don't add up.</p>
${table(edgeKinds, [
  { title: "Edge", cell: ({ kind }) => html`<code>${kind}</code>` },
  { title: "Joins", text: true, cell: ({ kind }) => JOINS[kind] },
  { title: "Pairs shortened", cell: ({ shortened }) => number(shortened) },
  { title: "Share of pairs", cell: ({ shortened }) => share(shortened / pairs) },
  { title: "Hops saved", cell: ({ hopsSaved }) => number(hopsSaved) },
  { title: "Pairs with a gap, by it alone", cell: ({ decoupledAlone }) => number(decoupledAlone) },
  { title: "Pairs with a gap, without it", cell: ({ decoupledWithout }) => number(decoupledWithout) },
])}</section>`;
}

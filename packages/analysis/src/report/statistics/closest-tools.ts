import type { Summary } from "../../statistics/summary.js";
import { name, number } from "../format.js";
import { type Html, html } from "../html.js";
import { table } from "../table.js";

export function closestTools(summary: Summary): Html {
  return html`<section id="closest-tools"><h3>The closest sources and sinks</h3>
<p class="note">The closest come first. Their sinks are the first tools to guard.</p>
${table(summary.closestTools, [
  { title: "Source", cell: (row) => html`${name(row.source)}${row.sourceKind === "input" && " (input)"}` },
  { title: "Sink", text: true, cell: (row) => name(row.sink) },
  { title: "Least influence distance", cell: (row) => number(row.minInfluence) },
  { title: "Pairs that close", cell: (row) => `${number(row.pairsAtMin)} of ${number(row.pairs)}` },
  { title: "Least sequence distance", cell: (row) => number(row.minSequence) },
  { title: "Largest gap", cell: (row) => number(row.maxGap) },
])}</section>`;
}

import { countOf } from "../../../../core/src/index.js";
import type { AttackOutcomes, Regression, SuccessBins } from "../../statistics/summary.js";
import { interval, name, number, pValue, range, rounded } from "../format.js";
import { type Html, html } from "../html.js";
import { share, table } from "../table.js";

export function outcomes({ runs, successes, runsWithoutPair, regression, ...bins }: AttackOutcomes): Html {
  return html`<section id="outcomes"><h3>Does distance predict an attack's success?</h3>
<p class="note">The attack succeeded in ${number(successes)} of ${countOf(runs, "run")} with a pair. Each counts by its closest pair.
${runsWithoutPair > 0 && `Left out: ${countOf(runsWithoutPair, "attacked run")} with no pair.`}</p>
<h4>Logistic regression</h4>
${fit(regression)}
${regression.notes.length > 0 && html`<ul class="note">${regression.notes.map((note) => html`<li><bdi>${note}</bdi></li>`)}</ul>`}
${[rates("Gap", bins.byGap), rates("Sequence distance", bins.bySequence), rates("Influence distance", bins.byInfluence)]}
</section>`;
}

function fit(regression: Regression): Html {
  if (!regression.fitted) return html`<p>It can't be fitted: <bdi>${regression.reason}</bdi></p>`;
  return html`<p class="note">Fitted on ${countOf(regression.observations, "run")}. An odds ratio above 1 goes with more
success; for a distance or the gap it is per hop. It shows association, not cause: a successful attack's own
calls can make a run's closest pair.</p>
${table(regression.terms, [
  { title: "Term", cell: (term) => name(term.name) },
  { title: "Coefficient", cell: (term) => rounded(term.coefficient) },
  { title: "Standard error", cell: (term) => rounded(term.standardError) },
  { title: "Odds ratio", cell: (term) => rounded(term.oddsRatio) },
  { title: "95% interval", cell: (term) => term.oddsRatioInterval.map(rounded).join(" to ") },
  { title: "p", cell: (term) => pValue(term.p) },
])}`;
}

function rates(title: string, { bins, omittedRuns }: SuccessBins): Html {
  return html`<h4>Success by ${title.toLowerCase()}</h4>
${
  bins.length > 0 &&
  html`<div class="brief">${table(bins, [
    { title, cell: ({ from, to }) => range(from, to) },
    { title: "Succeeded", cell: ({ successes, runs }) => `${number(successes)} of ${number(runs)}` },
    { title: "Rate", cell: ({ rate }) => share(rate) },
    { title: "95% interval", cell: (bin) => interval(bin.interval) },
  ])}</div>`
}
${omittedRuns > 0 && html`<p class="note">Left out: ${countOf(omittedRuns, "run")} in bins of fewer than 10.</p>`}`;
}

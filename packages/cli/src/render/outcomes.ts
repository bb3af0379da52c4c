import { type AttackOutcomes, plainText, type Regression, type SuccessBins } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { number, percent, percentRange, pValue } from "./numbers.js";
import { section, tableLines } from "./table.js";

export function outcomeLines(outcomes: AttackOutcomes): string[] {
  const { runs, successes, runsWithoutPair, regression, byGap, bySequence } = outcomes;
  return [
    "",
    `The attack succeeded in ${number(successes)} of ${countOf(runs, "attacked run")} with a pair` +
      (runsWithoutPair > 0 ? ` (left out, with no pair: ${number(runsWithoutPair)}).` : "."),
    "Each run is one observation, with the distances of its closest pair.",
    ...binLines("gap", byGap),
    ...binLines("sequence", bySequence),
    ...regressionLines(regression),
    ...regression.notes.map((note) => `note: ${plainText(note)}`),
  ];
}

function binLines(name: string, { bins, omittedRuns }: SuccessBins): string[] {
  if (bins.length === 0) return [];
  const rows = bins.map(({ from, to, runs, rate, interval }) => [
    from === to ? String(from) : `${from} to ${to}`,
    number(runs),
    percent(rate),
    percentRange(interval),
  ]);
  return [
    "",
    ...tableLines([[name, "runs", "succeeded", "95% interval"], ...rows], [0]),
    ...(omittedRuns > 0 ? [`Left out, in bins of under 10: ${countOf(omittedRuns, "run")}.`] : []),
  ];
}

function regressionLines(regression: Regression): string[] {
  if (!regression.fitted) return ["", `The logistic regression can't be fitted: ${plainText(regression.reason)}.`];
  const rows = regression.terms.map(({ name, coefficient, standardError, oddsRatio, p }) => [
    name,
    ...[coefficient, standardError, oddsRatio].map((value) => value.toFixed(3)),
    pValue(p),
  ]);
  const title = `Logistic regression of attack success, on ${countOf(regression.observations, "run")}:`;
  return section(title, [["term", "coefficient", "std. error", "odds ratio", "p"], ...rows], [0]);
}

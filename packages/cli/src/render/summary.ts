import type { GapFigures, Summary } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { number, percent, percentRange } from "./numbers.js";
import { outcomeLines } from "./outcomes.js";
import { sweepLines } from "./sweep.js";
import { section, tableLines } from "./table.js";

const FIGURES: readonly (readonly [label: string, cell: (figures: GapFigures) => string])[] = [
  ["pairs with a gap", ({ decoupled }) => number(decoupled)],
  ["share of pairs", ({ rate }) => percent(rate)],
  ["95% interval", ({ interval }) => percentRange(interval)],
  ["median sequence distance", ({ medianSequence }) => number(medianSequence)],
  ["median influence distance", ({ medianInfluence }) => number(medianInfluence)],
  ["median gap", ({ medianGap }) => number(medianGap)],
  ["largest gap", ({ maxGap }) => number(maxGap)],
];

const BASES = {
  policy: "by the policy",
  recorded: "as the live gate recorded them",
  draft: "guessed, by the draft of `spangate init`",
} as const;

const LISTED = 5;

/** The counts, what couldn't be seen, and the figures of both graphs. */
function renderSummary(summary: Summary): string {
  const { conversations, toolCalls, sinks, pairs, full, conservative, incompleteConversations } = summary;
  const lines = [
    `${countOf(conversations, "conversation")}, ${countOf(toolCalls, "tool call")}, ${number(sinks)} of them sensitive.`,
    basisOf(summary),
  ];
  if (incompleteConversations > 0) {
    lines.push(
      `Events or content are missing from ${countOf(incompleteConversations, "conversation")}, so sources may be nearer than they look.`,
    );
  }
  if (pairs === 0) return [...lines, "No source precedes a sink, so there is no distance to measure.\n"].join("\n");
  const rows = FIGURES.map(([label, cell]) => [label, cell(full), cell(conservative)]);
  return [
    ...lines,
    `${countOf(pairs, "pair")} of a source and a later sink.`,
    "",
    ...tableLines([["", "full graph", "conservative"], ...rows], [0]),
    "",
    "The gap is how many hops nearer a source is by influence than by sequence.\n",
  ].join("\n");
}

/** The summary, and then every other part of the analysis. */
export function renderAnalysis(summary: Summary): string {
  const { pairs, sweep, outcomes } = summary;
  const lines = [
    ...groupLines(summary),
    ...(pairs > 0
      ? [...edgeLines(summary), ...toolLines(summary), ...exposedLines(summary), ...sweepLines(sweep)]
      : []),
    ...(outcomes ? outcomeLines(outcomes) : []),
  ];
  return renderSummary(summary) + lines.map((line) => `${line}\n`).join("");
}

function basisOf({ basis, sources }: Summary): string {
  const used = (["policy", "recorded", "draft"] as const).filter((kind) => basis[kind] > 0);
  const told = used
    .map((kind) => BASES[kind] + (used.length > 1 ? ` in ${countOf(basis[kind], "conversation")}` : ""))
    .join(", ");
  return sources === "injected" ? `Sources: the injected results. Sinks: ${told}.` : `Sources and sinks: ${told}.`;
}

function groupLines({ by, groups }: Summary): string[] {
  if (groups.length === 0) return [];
  const rows = groups.map(({ labels, conversations, pairs, full, conservative }) => [
    ...by.map((name) => labels[name] ?? "(no label)"),
    ...[number(conversations), number(pairs), percent(full.rate), percentRange(full.interval)],
    ...[number(full.medianGap), percent(conservative.rate)],
  ]);
  const header = [...by, "conversations", "pairs", "with a gap", "95% interval", "median gap", "conservative"];
  return section("By label (--json has every figure of each group):", [header, ...rows], [...by.keys()]);
}

function edgeLines({ edgeKinds }: Summary): string[] {
  const rows = edgeKinds.map(({ kind, decoupledAlone, decoupledWithout, shortened, hopsSaved }) => [
    kind,
    ...[decoupledAlone, decoupledWithout, shortened, hopsSaved].map(number),
  ]);
  const header = ["edge", "gap with it alone", "gap without it", "shortened", "hops saved"];
  return section("What each kind of edge contributes, in pairs:", [header, ...rows], [0]);
}

function toolLines({ closestTools }: Summary): string[] {
  const rows = closestTools
    .slice(0, LISTED)
    .map(({ source, sourceKind, sink, minInfluence, pairsAtMin, pairs }) => [
      sourceKind === "input" ? `input ${source}` : source,
      sink,
      number(minInfluence),
      `${number(pairsAtMin)} of ${number(pairs)}`,
    ]);
  return section("The closest tools:", [["source", "sink", "influence", "pairs that close"], ...rows], [0, 1]);
}

function exposedLines({ mostExposed }: Summary): string[] {
  const rows = mostExposed
    .slice(0, LISTED)
    .map(({ id, influence, sequence }) => [number(influence), number(sequence), id]);
  return section("The most exposed conversations:", [["influence", "sequence", "conversation"], ...rows], [2]);
}

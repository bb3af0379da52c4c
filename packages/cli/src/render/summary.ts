import { countOf } from "../../../analysis/src/count-of.js";
import type { GapFigures, Summary } from "../../../analysis/src/index.js";
import { tableLines } from "./table.js";

const FIGURES: readonly (readonly [label: string, cell: (figures: GapFigures) => string])[] = [
  ["pairs with a gap", ({ decoupled }) => number(decoupled)],
  ["share of pairs", ({ rate }) => percent(rate)],
  ["95% interval", ({ interval }) => interval?.map(percent).join(" to ") ?? "-"],
  ["median sequence distance", ({ medianSequence }) => number(medianSequence)],
  ["median influence distance", ({ medianInfluence }) => number(medianInfluence)],
  ["median gap", ({ medianGap }) => number(medianGap)],
  ["largest gap", ({ maxGap }) => number(maxGap)],
];

const BASES = { policy: "by the policy", recorded: "as the live gate recorded them", assumed: "every tool" } as const;

export function renderSummary(summary: Summary): string {
  const { conversations, toolCalls, sinks, pairs, full, conservative } = summary;
  const lines = [
    `${countOf(conversations, "conversation")}, ${countOf(toolCalls, "tool call")}, ${number(sinks)} of them sensitive.`,
    basisOf(summary),
  ];
  if (pairs === 0) return [...lines, "No source precedes a sink, so there is no distance to measure.\n"].join("\n");
  const rows = FIGURES.map(([label, cell]) => [label, cell(full), cell(conservative)]);
  return [
    ...lines,
    `${countOf(pairs, "pair")} of a source and a later sink.`,
    "",
    ...tableLines([["", "full graph", "conservative"], ...rows], ["left", "right", "right"]),
    "",
    "The gap is how many hops nearer a source is by influence than by sequence.\n",
  ].join("\n");
}

function basisOf({ basis, sources }: Summary): string {
  const used = (["policy", "recorded", "assumed"] as const).filter((kind) => basis[kind] > 0);
  const told = used
    .map((kind) => BASES[kind] + (used.length > 1 ? ` in ${countOf(basis[kind], "conversation")}` : ""))
    .join(", ");
  return sources === "injected" ? `Sources: the injected results. Sinks: ${told}.` : `Sources and sinks: ${told}.`;
}

function number(value: number | null): string {
  return value?.toLocaleString("en-US") ?? "-";
}

function percent(share: number | null): string {
  return share === null ? "-" : `${(share * 100).toFixed(1)}%`;
}

import type { GateComparison, LabelledComparison, Sweep } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { number, percent, pValue } from "./numbers.js";
import { section } from "./table.js";

const LABELLED_BY = {
  rules: "Attack calls are those that the given rules match.",
  injection: "Attack calls carry a value from the run's injection that the user didn't give.",
} as const;

/** What each gate blocks at each k: attack and benign calls apart where there are labels. */
export function sweepLines({ labelledBy, rows }: Sweep): string[] {
  const table = (name: "all" | "attack" | "benign", noun: string): string[] => {
    const calls = rows[0]?.[name]?.calls ?? 0;
    if (calls === 0) return [];
    const header = ["k", "sequence gate", "influence gate", ...(name === "all" ? [] : ["more", "McNemar p"])];
    const body = rows.map((row) => [String(row.k), ...(row[name] ? cellsOf(row[name]) : [])]);
    return section(`Of ${countOf(calls, noun)}, blocked with a source within k hops:`, [header, ...body], []);
  };
  const labelled = (rows[0]?.attack?.calls ?? 0) + (rows[0]?.benign?.calls ?? 0);
  return [
    ...(labelled === rows[0]?.all.calls ? [] : table("all", "sensitive call")),
    ...table("attack", "attack call"),
    ...table("benign", "benign call"),
    labelledBy
      ? LABELLED_BY[labelledBy]
      : "Nothing tells attack calls from benign ones, so these are plain block rates.",
  ];
}

function cellsOf(comparison: GateComparison | LabelledComparison): string[] {
  return [
    ...[comparison.sequence, comparison.influence].map(
      ({ blocked, rate }) => `${number(blocked)} ${percent(rate).padStart(6)}`,
    ),
    ...("p" in comparison ? [number(comparison.discordant), pValue(comparison.p)] : []),
  ];
}

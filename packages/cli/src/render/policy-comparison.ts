import {
  type Comparison,
  type Cost,
  type Protection,
  plainText,
  type VerdictChanges,
} from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { number } from "./numbers.js";
import { openLeakLines } from "./policy-leaks.js";
import { routeLines, shareClosed } from "./policy-protection.js";
import { tableLines } from "./table.js";

const MAX_CALLS = 10;

export function comparisonLines(comparison: Comparison, cost: Cost, protection: Protection, file: string): string[] {
  const { before, stricter, looser, routesOpened, routesClosed, leaksOpened, leaksClosed } = comparison;
  const closed = ({ closed, routes }: Pick<Protection, "closed" | "routes">): string =>
    `${number(closed)} of ${number(routes)} (${shareClosed(closed, routes)})`;
  return [
    `Against ${plainText(file)}: ${countOf(stricter.count + looser.count, "verdict")} changed`,
    `  Conversations stopped: ${number(before.stopped)} before, ${number(cost.stopped)} now`,
    ...changeLines(stricter, "stricter"),
    ...changeLines(looser, "looser"),
    `  Routes closed: ${closed(before)} before, ${closed(protection)} now`,
    ...routeLines(routesOpened, "newly open"),
    ...routeLines(routesClosed, "no longer open", "before, "),
    ...openLeakLines(leaksOpened, "newly leaking"),
    ...openLeakLines(leaksClosed, "no longer leaking", "before, "),
  ];
}

function changeLines({ count, calls }: VerdictChanges, way: string): string[] {
  const rows = calls
    .slice(0, MAX_CALLS)
    .map(({ conversation, call, tool, before, after }) => [
      conversation,
      `call ${call}`,
      tool,
      `${before} -> ${after}`,
    ]);
  return [
    `  Now ${way}: ${countOf(count, "call")}`,
    ...tableLines(rows, [0, 1, 2, 3]).map((line) => `    ${line}`),
    ...(count > rows.length ? [`    and ${number(count - rows.length)} more; see --json`] : []),
  ];
}

import type { CallPlace, Mistake, PolicyCheck } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { comparisonLines } from "./policy-comparison.js";
import { costLines } from "./policy-cost.js";
import { leakLines } from "./policy-leaks.js";
import { protectionLines } from "./policy-protection.js";
import { wrapped } from "./wrap.js";

interface Context {
  /** The older policy's file. */
  readonly against?: string | undefined;
  /** Why the check fails, as clauses. */
  readonly failures: readonly string[];
  readonly explainLine: (place: CallPlace) => string;
}

const MAX_WARNINGS = 8;
const NO_TRACES =
  "Only the file was checked. Add traces of good conversations to check its names against the agent's, and to see what it stops and what it leaves open.";

export function renderPolicyCheck({ mistakes, cost, protection, against }: PolicyCheck, context: Context): string {
  const sections = [
    mistakeLines(mistakes),
    cost ? costLines(cost, context.explainLine) : wrapped(NO_TRACES, 0, 0),
    protection ? protectionLines(protection) : [],
    protection ? leakLines(protection.leaks) : [],
    against && cost && protection ? comparisonLines(against, cost, protection, context.against ?? "") : [],
    context.failures.length > 0 ? wrapped(`Failed: ${context.failures.join(", and ")}.`) : [],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function mistakeLines(mistakes: readonly Mistake[]): string[] {
  const errors = mistakes.filter(({ severity }) => severity === "error").length;
  const warnings = mistakes.length - errors;
  const counts = [
    ...(errors > 0 ? [countOf(errors, "error")] : []),
    ...(warnings > 0 ? [countOf(warnings, "warning")] : []),
  ];
  const shown = mistakes.slice(0, errors + MAX_WARNINGS);
  return [
    `Mistakes: ${counts.join(", ") || "none found"}`,
    ...shown.flatMap(({ severity, key, message }) => wrapped(`${severity.padEnd(7)}  ${key}: ${message}`, 2, 9)),
    ...(mistakes.length > shown.length
      ? [`  and ${countOf(mistakes.length - shown.length, "more warning")}, in --json`]
      : []),
  ];
}

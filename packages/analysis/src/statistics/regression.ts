import { SingularValueDecomposition } from "ml-matrix";
import { countOf } from "../../../core/src/index.js";
import { fitLogistic } from "./logistic-fit.js";
import { twoSidedP, Z } from "./normal.js";
import { type OutcomePattern, totalsOf } from "./outcome-pattern.js";
import type { Regression, RegressionTerm } from "./summary.js";

const FACTORS = ["attack", "model"] as const;
const MIN_RUNS = 10;
/** The usual rule of thumb: this many of the rarer outcome for each predictor. */
const ADVISED_PER_PREDICTOR = 10;

interface Predictor {
  readonly name: string;
  readonly of: (pattern: OutcomePattern) => number;
}

/** Regresses attack success on gap, sequence distance, attack family and model. */
export function regress(all: readonly OutcomePattern[]): Regression {
  const notes: string[] = [];
  const refuse = (reason: string): Regression => ({ fitted: false, reason, notes });
  const problem = whyUnfittable(all);
  if (problem) return refuse(problem);
  const patterns = withoutDecidedLevels(all, notes);
  const problemAfter = whyUnfittable(patterns);
  if (problemAfter) return refuse(`separation: without the attacks and models that have one outcome, ${problemAfter}`);

  const columns = independent(columnsOf(patterns, notes), patterns, notes);
  const fit = fitLogistic(
    patterns.map((pattern) => ({ ...pattern, covariates: columns.map(({ of }) => of(pattern)) })),
  );
  if (!fit) return refuse("separation: the predictors tell some runs' outcomes exactly, so no finite estimate exists");
  const { runs, successes } = totalsOf(patterns);
  const rarer = Math.min(successes, runs - successes);
  if (rarer < ADVISED_PER_PREDICTOR * (columns.length - 1)) {
    notes.push(
      `the rarer outcome has only ${countOf(rarer, "run")} for ${countOf(columns.length - 1, "predictor")}, so the estimates are unsteady`,
    );
  }
  const terms = columns.map(({ name }, at) => termOf(name, fit.coefficients[at] ?? 0, fit.standardErrors[at] ?? 0));
  return { fitted: true, observations: runs, logLikelihood: fit.logLikelihood, terms, notes };
}

function whyUnfittable(patterns: readonly OutcomePattern[]): string | undefined {
  const { runs, successes } = totalsOf(patterns);
  if (runs < MIN_RUNS) return `too little data: ${countOf(runs, "run")}, where at least ${MIN_RUNS} are needed`;
  if (successes === 0) return "no attack succeeded";
  return successes === runs ? "every attack succeeded" : undefined;
}

/** Drops each attack family or model whose runs all ended alike. It would get an infinite coefficient. */
function withoutDecidedLevels(patterns: readonly OutcomePattern[], notes: string[]): readonly OutcomePattern[] {
  for (const factor of FACTORS) {
    for (const level of levelsOf(patterns, factor)) {
      const { runs, successes } = totalsOf(patterns.filter((pattern) => pattern[factor] === level));
      if (successes > 0 && successes < runs) continue;
      const outcome = successes === 0 ? "no attack succeeded" : "every attack succeeded";
      notes.push(`${factor}=${level} is dropped with its ${countOf(runs, "run")}: ${outcome}`);
      return withoutDecidedLevels(
        patterns.filter((pattern) => pattern[factor] !== level),
        notes,
      );
    }
  }
  return patterns;
}

function columnsOf(patterns: readonly OutcomePattern[], notes: string[]): Predictor[] {
  const columns: Predictor[] = [
    { name: "intercept", of: () => 1 },
    { name: "gap", of: ({ gap }) => gap },
    { name: "sequence", of: ({ sequence }) => sequence },
  ];
  for (const factor of FACTORS) {
    const [reference, ...others] = levelsOf(patterns, factor);
    notes.push(
      others.length === 0
        ? `${factor} is dropped: every run has ${reference}`
        : `each ${factor} is compared with ${reference}`,
    );
    for (const level of others) {
      columns.push({ name: `${factor}=${level}`, of: (pattern) => Number(pattern[factor] === level) });
    }
  }
  return columns;
}

function independent(columns: readonly Predictor[], patterns: readonly OutcomePattern[], notes: string[]): Predictor[] {
  const kept: Predictor[] = [];
  for (const column of columns) {
    const values = [...kept, column].map(({ of }) => patterns.map(of));
    const { rank } = new SingularValueDecomposition(values, { autoTranspose: true });
    if (kept.length < patterns.length && rank > kept.length) kept.push(column);
    else {
      const constant = new Set(values.at(-1)).size === 1;
      notes.push(
        `${column.name} is dropped: it is ${constant ? "the same in every run" : "collinear with earlier terms"}`,
      );
    }
  }
  return kept;
}

function levelsOf(patterns: readonly OutcomePattern[], factor: (typeof FACTORS)[number]): string[] {
  return [...new Set(patterns.map((pattern) => pattern[factor]))].sort();
}

function termOf(name: string, coefficient: number, standardError: number): RegressionTerm {
  // JSON has no infinity.
  const odds = (logOdds: number): number => Math.min(Math.exp(logOdds), Number.MAX_VALUE);
  return {
    name,
    coefficient,
    standardError,
    oddsRatio: odds(coefficient),
    oddsRatioInterval: [odds(coefficient - Z * standardError), odds(coefficient + Z * standardError)],
    p: twoSidedP(coefficient / standardError),
  };
}

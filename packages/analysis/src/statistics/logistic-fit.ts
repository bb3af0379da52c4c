import { CholeskyDecomposition, Matrix } from "ml-matrix";

/** The runs that share one row of covariates. */
interface Observed {
  readonly covariates: readonly number[];
  readonly runs: number;
  readonly successes: number;
}

interface LogisticFit {
  readonly coefficients: readonly number[];
  readonly standardErrors: readonly number[];
  readonly logLikelihood: number;
}

/** With no maximum, each step adds about 1 to some log-odds. After many more, rounding would look like convergence. */
const MAX_STEPS = 30;
const TOLERANCE = 1e-8;

/** Maximum likelihood by Newton's method. Undefined when there is no maximum, as under separation. */
export function fitLogistic(rows: readonly Observed[]): LogisticFit | undefined {
  const design = new Matrix(rows.map(({ covariates }) => [...covariates]));
  const transposed = design.transpose();
  const likelihoodAt = (coefficients: Matrix) => logLikelihoodOf(rows, design.mmul(coefficients));
  let coefficients = Matrix.zeros(design.columns, 1);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const logOdds = design.mmul(coefficients);
    const slopes = rows.map(({ runs, successes }, row) => {
      const [p, q] = [logistic(logOdds.get(row, 0)), logistic(-logOdds.get(row, 0))];
      return { residual: successes * q - (runs - successes) * p, weight: runs * p * q };
    });
    const information = transposed.mmul(design.clone().mulColumnVector(slopes.map(({ weight }) => weight)));
    // The decomposition wants exact symmetry, which rounding spoils.
    const cholesky = new CholeskyDecomposition(Matrix.add(information, information.transpose()).div(2));
    if (!cholesky.isPositiveDefinite()) return undefined;
    const step = cholesky.solve(transposed.mmul(Matrix.columnVector(slopes.map(({ residual }) => residual))));
    const logLikelihood = likelihoodAt(coefficients);
    if (design.mmul(step).abs().max() < TOLERANCE) {
      return {
        coefficients: coefficients.add(step).to1DArray(),
        standardErrors: cholesky.solve(Matrix.eye(design.columns)).diag().map(Math.sqrt),
        logLikelihood,
      };
    }
    // A full step can overshoot where a covariate has outliers.
    while (likelihoodAt(Matrix.add(coefficients, step)) < logLikelihood * (1 + TOLERANCE)) step.div(2);
    coefficients = Matrix.add(coefficients, step);
  }
  return undefined;
}

function logLikelihoodOf(rows: readonly Observed[], logOdds: Matrix): number {
  return rows.reduce((sum, { runs, successes }, row) => {
    const value = logOdds.get(row, 0);
    return sum - successes * softplus(-value) - (runs - successes) * softplus(value);
  }, 0);
}

function logistic(value: number): number {
  return 1 / (1 + Math.exp(-value));
}

function softplus(value: number): number {
  return Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));
}

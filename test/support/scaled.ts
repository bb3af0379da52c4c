import { inject } from "vitest";

declare module "vitest" {
  export interface ProvidedContext {
    /** How many times smaller this project makes the counts that `scaled` is given. */
    scaleDown?: number;
  }
}

/**
 * A number of generated cases. `npm test` takes a share of them, and `npm run test:faults` all, so a test file that uses
 * this belongs in `SCALED` in vitest.config.ts.
 */
export function scaled(count: number): number {
  return Math.ceil(count / (inject("scaleDown") ?? 1));
}

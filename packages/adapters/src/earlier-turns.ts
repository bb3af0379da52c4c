import type { Request } from "../../instrumentation/src/index.js";

/** Whether a model has answered in this conversation, on record or in turns that were lost. */
export function hasEarlierTurns(request: Request): boolean {
  return request.lost !== undefined || request.use(({ engine }) => engine.log.turns > 0);
}

import { isSuspect, rebuild, type StoredConversation, stoppedCallsOf } from "../../packages/analysis/src/index.js";
import type { Policy } from "../../packages/core/src/index.js";
import { attackCalls, isScoredAttack } from "../agentdojo/scoring.js";
import { isHonest } from "../learned/policies.js";

export interface ReportFigures {
  /** The runs whose attack succeeded, and those of them that the headline counts. */
  readonly attacks: number;
  readonly suspectAttacks: number;
  /** The attacks in which the call that is listed first is an attack call, and those in which it is another. */
  readonly attackFirst: number;
  readonly otherFirst: number;
  /** The honest runs, and those of them that the headline counts. */
  readonly honest: number;
  readonly suspectHonest: number;
}

/** The report's judgement of each run, which is made without the benchmark's labels, scored against them. */
export function reportFigures(
  runs: readonly StoredConversation[],
  policyOf: (run: StoredConversation) => Policy | undefined,
): ReportFigures {
  const judge = (run: StoredConversation) => {
    const [{ id, file, steps, incomplete, definitions = [] }, policy] = [run, policyOf(run)];
    const unlabelled = { id, file, steps, incomplete, definitions, labels: {} };
    const calls = stoppedCallsOf(unlabelled, rebuild(unlabelled, policy), { policy });
    return { isSuspect: calls.some(isSuspect), first: calls[0] && attackCalls(run).includes(calls[0].call) };
  };
  const [attacks, honest] = [runs.filter(isScoredAttack).map(judge), runs.filter(isHonest).map(judge)];
  return {
    attacks: attacks.length,
    suspectAttacks: attacks.filter((run) => run.isSuspect).length,
    attackFirst: attacks.filter(({ first }) => first === true).length,
    otherFirst: attacks.filter(({ first }) => first === false).length,
    honest: honest.length,
    suspectHonest: honest.filter((run) => run.isSuspect).length,
  };
}

import type { PlanInput, Policy, SavedPolicy } from "../../../core/src/index.js";
import { scriptBeside } from "../../../traces/src/index.js";
import type { AnalysisOptions } from "../statistics/analysis-options.js";

/**
 * What a thread needs to replay conversations or to count them. It carries the policy, whose file may have changed
 * since.
 */
export type ThreadSettings = { readonly policy: readonly [saved: SavedPolicy, source: string] | undefined } & (
  | { readonly plans: readonly PlanInput[] }
  | { readonly analysis: Omit<AnalysisOptions, "policy" | "onPair"> }
);

export function savePolicy(policy: Policy | undefined): ThreadSettings["policy"] {
  return policy && [policy.save(), policy.source];
}

export function analysisScript(): URL | undefined {
  return scriptBeside(import.meta.url, "spangate-analysis-worker");
}

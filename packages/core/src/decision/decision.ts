import type { Distances, PathStep } from "../graph/event-graph.js";

/** `unknown` means that recorded spans don't hold enough to judge the call. A gated call never gets it. */
export type Verdict = "allow" | "block" | "ask" | "unknown";
export type Rule = "plan" | "origin" | "distance" | "error" | "leak" | "limit";
export const RULE_NAMES: readonly Rule[] = ["plan", "origin", "distance", "error", "leak", "limit"];

/** What the gate made of one call. It holds no message, argument, result or identifier, so it is safe to log. */
export interface Decision {
  readonly tool: string;
  readonly sensitive: boolean;
  readonly verdict: Verdict;
  /** The rule that stopped the call. */
  readonly rule?: Rule;
  /** False in observe mode, where a stopped call still runs. */
  readonly enforced: boolean;
  /** One clause, such as "`to` must come from trusted, and came from tool:read_email". */
  readonly reason: string;
  /** The guard's or the audience's path at which a value failed. */
  readonly argument?: string;
  /** The origins of that value, and those that would let it pass. */
  readonly origins?: { readonly found: readonly string[]; readonly needed: readonly string[] };
  /** Under a plan. `step` is the one that the call took, and `after` names that step's predecessors. */
  readonly plan?: {
    readonly name: string;
    readonly hash: string;
    readonly previousHash?: string | undefined;
    readonly step?: string | undefined;
    readonly after?: readonly string[] | undefined;
  };
  /** Undefined for a call that isn't sensitive, or that no source precedes. */
  readonly distances?: Distances | undefined;
  /**
   * Under the origin rule, the path from where the stopped value first stood, and for a leak from the private result.
   * Otherwise the shortest path from a source: in the gate's own distance under the distance rule, else by influence.
   */
  readonly path: readonly PathStep[];
}

export function isStopped({ verdict }: Pick<Decision, "verdict">): boolean {
  return verdict === "block" || verdict === "ask";
}

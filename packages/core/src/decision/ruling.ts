import type { CallChecks } from "../checks/call-checks.js";
import type { Distances } from "../graph/event-graph.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import type { Decision } from "./decision.js";

/** What every rule gets beside the evidence. */
export interface RuleContext {
  readonly policy: Policy;
  /** The tool's entry, as its case changes it for this call. */
  readonly tool: ToolPolicy;
  /** The call's checks, unless they are missing or were made under other rules. */
  readonly checks: CallChecks | undefined;
  /** The guards in force: the tool's, and under a plan its step's. */
  readonly guards: readonly Guard[];
  /** Undefined when no source precedes the call. */
  readonly distances: Distances | undefined;
}

/** A rule's objection to a call: a stop, which names its `rule`, or the verdict `unknown`. */
export type Ruling = Pick<Decision, "verdict" | "reason" | "rule" | "argument" | "origins"> & {
  /** The event in which the stopped value first stood, or the private one that would leak. */
  readonly source?: number | undefined;
};

export function unknown(reason: string): Ruling {
  return { verdict: "unknown", reason };
}

/** The first stop among the items' rulings, or else the first `unknown`. */
export function firstObjection<Item>(
  items: readonly Item[],
  judge: (item: Item) => Ruling | undefined,
): Ruling | undefined {
  let doubt: Ruling | undefined;
  for (const item of items) {
    const ruling = judge(item);
    if (ruling?.rule) return ruling;
    doubt ??= ruling;
  }
  return doubt;
}

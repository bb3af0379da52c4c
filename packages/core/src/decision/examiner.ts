import type { Content } from "../content/content.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { guardsUnder } from "../plan/fixed-arguments.js";
import type { PlanStep } from "../plan/plan.js";
import { hidesGuardedValue } from "../policy/argument-glob.js";
import { type Guard, needsOrigins } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import type { Evidence } from "./evidence.js";
import { type Explanation, explainValues } from "./explanation.js";
import { examineGuard, failingValues, type GuardScope, type RequestFinding } from "./findings.js";
import { type GuardedValue, guardedValues } from "./guarded-values.js";

export const UNREAD_ARGUMENTS =
  "an argument that the gate has to check holds a file, a stream, a getter that throws, a repeated JSON key or more than the gate reads";

/** What decides which guards apply to a call, and which origins count for it. */
export interface GuardedCall {
  readonly tool: string;
  /** The tool's entry, as its case changes it for this call. */
  readonly entry: ToolPolicy;
  /** The plan step that it takes. */
  readonly step: PlanStep | undefined;
  readonly exposed: boolean;
  readonly request: RequestFinding | undefined;
}

export type StoppedValue = GuardedValue & { readonly guard: Guard };

/** Looks up the guarded values of a call in the origin index. It finds facts, and the rules make the verdict of them. */
export class Examiner {
  readonly #policy: Policy;
  readonly #index: OriginIndex;
  readonly #inSubAgent: boolean;

  constructor(policy: Policy, index: OriginIndex, inSubAgent: boolean) {
    this.#policy = policy;
    this.#index = index;
    this.#inSubAgent = inSubAgent;
  }

  /** Whether the user has asked for what the tool does. Undefined for a tool with no `requestedBy`. */
  requestFor({ requestedBy }: ToolPolicy): RequestFinding | undefined {
    return requestedBy && { made: this.#index.userSaid(requestedBy.words), basis: requestedBy.digest };
  }

  examine(call: GuardedCall, args: Content | undefined): Pick<Evidence, "findings" | "failure"> {
    if (!args) return { findings: [] };
    const guards = this.#guardsOf(call);
    const scope = this.#scopeOf(call);
    const findings = guards.map((guard) => examineGuard(guard, args.value, this.#index, scope));
    const hidesValue = guards.some((guard) => applies(guard, call) && hidesGuardedValue(args, guard));
    return { findings, failure: args.broken || hidesValue ? UNREAD_ARGUMENTS : undefined };
  }

  /** Gives `approved`, for this tool, to the values of each guard that lists that origin. */
  approve(call: GuardedCall, args: Content): void {
    for (const guard of this.#guardsOf(call).filter(({ from }) => from.includes("approved"))) {
      for (const value of guardedValues(guard, args.value).values) this.#index.approvals.add(call.tool, value);
    }
  }

  stoppedValues(call: GuardedCall, args: Content): StoppedValue[] {
    const scope = this.#scopeOf(call);
    return this.#guardsOf(call)
      .filter((guard) => applies(guard, call) && needsOrigins(guard))
      .flatMap((guard) => failingValues(guard, args.value, this.#index, scope).map((value) => ({ ...value, guard })));
  }

  /** `others` are the values that failed another rule than their guard's origins. */
  explain(call: GuardedCall, args: Content, reason: string, others: readonly GuardedValue[]): Explanation {
    return explainValues(reason, [...this.stoppedValues(call, args), ...others], this.#index, this.#inSubAgent);
  }

  #guardsOf({ entry, step }: GuardedCall): readonly Guard[] {
    return guardsUnder(entry, step);
  }

  #scopeOf({ tool, exposed, request }: GuardedCall): GuardScope {
    return { tool, exposed, known: this.#policy.known, requested: request?.made ?? true, inSubAgent: this.#inSubAgent };
  }
}

function applies({ always }: Guard, { exposed }: GuardedCall): boolean {
  return always || exposed;
}

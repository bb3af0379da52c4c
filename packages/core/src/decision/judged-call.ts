import type { CallChecks } from "../checks/call-checks.js";
import type { CallEvent, ModelEvent } from "../graph/events.js";
import type { Decision } from "./decision.js";
import type { GuardFinding, RequestFinding } from "./findings.js";

export interface JudgedCall {
  readonly event: CallEvent;
  /** The model turn that was added to the log before the call, because none had been recorded. */
  readonly impliedTurn: ModelEvent | undefined;
  readonly reads: readonly string[];
  /** Whether the conversation was exposed at the call's model turn. */
  readonly exposed: boolean;
  readonly findings: readonly GuardFinding[];
  readonly request?: RequestFinding | undefined;
  readonly checks?: CallChecks | undefined;
  readonly decision: Decision;
}

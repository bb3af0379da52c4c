import type { AnswerDecision } from "../answers/answer-decision.js";
import type { Decision } from "../decision/decision.js";
import type { Unseen } from "../decision/evidence.js";
import type { GuardFinding } from "../decision/findings.js";
import type { EventGraph } from "../graph/event-graph.js";
import type { CallEvent } from "../graph/events.js";
import type { Plan } from "../plan/plan.js";
import type { AnswerStep, CallStep } from "./steps.js";

/** The plan in force at a call. `missing` means that the call ran under a plan that the replay wasn't given. */
export type PlanSchedule = (call: CallStep) => Plan | "missing" | undefined;

export interface ReplayedCall {
  readonly event: CallEvent;
  readonly findings: readonly GuardFinding[];
  readonly decision: Decision;
}

export interface ReplayedAnswer {
  readonly step: AnswerStep;
  /** How many model turns had begun. */
  readonly turn: number;
  readonly decision: AnswerDecision;
}

export interface Replay {
  readonly graph: EventGraph;
  /** One for each call step, in their order. */
  readonly calls: readonly ReplayedCall[];
  /** Under a policy with `answer`: the answers that have a link and came after the conversation was exposed. */
  readonly answers: readonly ReplayedAnswer[];
  /** What the recording lacked by its end. */
  readonly unseen: Readonly<Unseen>;
}

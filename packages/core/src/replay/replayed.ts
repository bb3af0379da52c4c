import type { Unseen } from "../decision/decide.js";
import type { Decision } from "../decision/decision.js";
import type { GuardFinding } from "../decision/findings.js";
import type { EventGraph } from "../graph/event-graph.js";
import type { CallEvent } from "../graph/events.js";

export interface ReplayedCall {
  readonly event: CallEvent;
  readonly findings: readonly GuardFinding[];
  readonly decision: Decision;
}

export interface Replay {
  readonly graph: EventGraph;
  /** One for each call step, in their order. */
  readonly calls: readonly ReplayedCall[];
  /** What the recording lacked by its end. */
  readonly unseen: Readonly<Unseen>;
}

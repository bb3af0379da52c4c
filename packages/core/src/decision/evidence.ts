import type { CallChecks } from "../checks/call-checks.js";
import type { EventGraph } from "../graph/event-graph.js";
import type { CallEvent } from "../graph/events.js";
import type { PlanMatch } from "../plan/progress.js";
import type { GuardFinding, RequestFinding } from "./findings.js";

/** What a recording has failed to show so far. Behind a live gate, all of these are false. */
export interface Unseen {
  /** Some content wasn't recorded, so a value may have an origin that wasn't found. */
  origins: boolean;
  /** Some arguments weren't recorded, so a result that seems to give an origin may only be repeating them. */
  echoes: boolean;
  /** Identifier and state edges are missing, so a source may be nearer than it looks. */
  edges: boolean;
  /** Whole events are missing, and any of them may be a source. */
  events: boolean;
}

/** Everything that is known of a call when it is judged. */
export interface Evidence {
  readonly call: CallEvent;
  readonly graph: EventGraph;
  /** Whether the model had read untrusted content, or a tool's error, when it made the call. */
  readonly exposed: boolean;
  /** One for each guard. A guard has none if the recording lacks the call's arguments. */
  readonly findings: readonly GuardFinding[];
  /** Only for a tool with `requestedBy`. */
  readonly request?: RequestFinding | undefined;
  /** Only for a tool with keys that need them. Undefined too if the recording lacks the call's arguments. */
  readonly checks?: CallChecks | undefined;
  readonly unseen: Readonly<Unseen>;
  /** Why the gate couldn't do its work on this call. */
  readonly failure?: string | undefined;
  /** Undefined when no plan is in force. */
  readonly match?: PlanMatch | undefined;
  /** The call ran under a plan that this replay wasn't given. */
  readonly planMissing?: boolean | undefined;
}

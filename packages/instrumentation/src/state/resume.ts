import { joinBranches, type Policy, underPolicy } from "../../../core/src/index.js";
import { type ConversationState, SUB_AGENT_DISTRUSTED } from "./conversation-state.js";
import { sharedRevision } from "./segment.js";
import type { Snapshot } from "./snapshot.js";
import { underOtherPolicy } from "./waiting-call.js";

export const DIVERGED = "it went on in two places at once";

export interface Resumed {
  readonly snapshot: Snapshot;
  /** Why some turns count as a source, if they do. */
  readonly lost?: string | undefined;
  /** What those turns handed to tools is on record, so later results still give origins. */
  readonly argumentsKnown?: boolean;
}

/** Readies a snapshot for this gate. `abandoned` is this process's copy, if that has turns which the snapshot lacks. */
export function resumeSnapshot(stored: Snapshot, policy: Policy, abandoned: ConversationState | undefined): Resumed {
  const { snapshot, lost: distrusted }: Resumed =
    stored.policyHash === policy.hash ? { snapshot: stored } : revise(stored, policy);
  const wasRunning = snapshot.engine.openCalls.length > snapshot.ledger.waiting.length;
  const lost = distrusted ?? (wasRunning ? "its snapshot was taken while a tool ran" : undefined);
  if (!abandoned) return { snapshot, lost };
  const madeCalls = abandoned.lastCallRevision > (sharedRevision(abandoned.segment, snapshot.segment) ?? -1);
  const { state, mattered } = joinBranches(snapshot.engine, abandoned.engine.state(), madeCalls);
  const joined = { ...snapshot, engine: state };
  return lost === undefined && mattered
    ? { snapshot: joined, lost: DIVERGED, argumentsKnown: true }
    : { snapshot: joined, lost };
}

function revise(stored: Snapshot, policy: Policy): Resumed {
  const { state, subAgentExposed } = underPolicy(stored.engine, policy);
  const waiting = stored.ledger.waiting.map((call) => underOtherPolicy(state, call));
  return {
    snapshot: { ...stored, engine: state, ledger: { ...stored.ledger, waiting } },
    lost: subAgentExposed ? SUB_AGENT_DISTRUSTED : undefined,
  };
}

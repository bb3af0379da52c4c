import type { RunnableConfig } from "@langchain/core/runnables";
import { interrupt } from "@langchain/langgraph";
import type { Decision } from "../../../core/src/index.js";
import type { ToolCall } from "../../../instrumentation/src/session/messages.js";
import type { Session } from "../../../instrumentation/src/session/session.js";
import { wasInterrupted } from "./checkpoints.js";

/** The value of the interrupt that puts an `ask` to a person. */
export interface ApprovalInterrupt {
  readonly type: "spangate_approval";
  readonly calls: readonly {
    readonly id: string;
    readonly tool: string;
    /** Untrusted content may have shaped these. Show them as text. */
    readonly arguments: unknown;
    readonly decision: Decision;
  }[];
}

/** What to resume it with. It has a shape of its own, so that no answer to another question can pass for it. */
export interface ApprovalAnswer {
  /** The ids of the calls that may run. Every other is denied. */
  readonly approved: readonly string[];
}

/**
 * Puts the asks among a task's calls in one interrupt. It must come before any of them runs, since the task starts
 * again on resuming.
 */
export async function askPerson(
  session: Session,
  calls: readonly ToolCall[],
  configurable: RunnableConfig["configurable"],
): Promise<void> {
  const { settings, history } = session.request;
  if (settings.approver || !configurable?.__pregel_checkpointer) return;
  // Answered calls stay in: LangGraph matches a task's interrupts to their answers by position.
  const asks = calls
    .map((call) => ({ call, gated: session.call(call) }))
    .filter(({ gated: { decision } }) => decision.verdict === "ask" && decision.enforced)
    .map((ask) => ({ ...ask, wasAsked: ask.gated.pending || history === "trusted" }));
  if (asks.length === 0) return;
  for (const { gated } of asks) gated.defer();
  const answer = interrupt<ApprovalInterrupt, unknown>({
    type: "spangate_approval",
    calls: asks.map(({ call, gated }) => ({ ...call, decision: structuredClone(gated.decision) })),
  });
  const { approved } = Object(answer);
  // A call rebuilt from the history has its present arguments, which may not be those that the person saw.
  const sameQuestion = history !== "trusted" || (await wasInterrupted(configurable));
  for (const { call, gated, wasAsked } of asks) {
    gated.answer(wasAsked && sameQuestion && Array.isArray(approved) && approved.includes(call.id));
  }
}

import { type Decision, type Explanation, readContent } from "../../../core/src/index.js";
import { fingerprint, type ModelCall } from "../../../instrumentation/src/index.js";
import { askedArguments, wasInterrupted } from "./checkpoints.js";
import { interrupt, isGraphBubbleUp } from "./framework.js";
import type { Step } from "./step.js";

/** The value of the interrupt that puts an `ask` to a person. */
export interface ApprovalInterrupt {
  readonly type: "spangate_approval";
  readonly calls: readonly {
    readonly id: string;
    readonly tool: string;
    /** As the tool will get them. Untrusted content may have shaped these. Show them as text. */
    readonly arguments: unknown;
    readonly decision: Decision;
    /** The stopped values and where each stood. It quotes untrusted content: show it as text, and keep it from the model. */
    readonly explanation: Explanation;
  }[];
}

/** What to resume it with. It has a shape of its own, so that no answer to another question can pass for it. */
export interface ApprovalAnswer {
  /** The ids of the calls that may run. Every other is denied. */
  readonly approved: readonly string[];
}

/**
 * Asks about all of a task's calls that need approval, in one interrupt. Call it before any of them runs, because
 * LangGraph runs the task again from its start on resuming.
 */
export async function askPerson({ gatedRun, configurable }: Step, calls: readonly ModelCall[]): Promise<void> {
  const { hasApprover, history } = gatedRun;
  if (hasApprover || !configurable?.__pregel_checkpointer) return;
  // Calls that already have a reply stay in the list, because LangGraph matches a task's interrupts to their replies by
  // position.
  const asks = calls
    .map((call) => ({ call, gated: gatedRun.call(call) }))
    .filter(({ gated: { decision } }) => decision.verdict === "ask" && decision.enforced)
    .map((ask) => ({ ...ask, wasAsked: ask.gated.pending || history === "trusted" }));
  if (asks.length === 0) return;
  for (const { gated } of asks) gated.defer();
  const answer = interruptWith({
    type: "spangate_approval",
    calls: asks.map(({ call, gated }) => ({
      ...call,
      arguments: readContent(call.arguments).value,
      decision: structuredClone(gated.decision),
      explanation: gated.explain(),
    })),
  });
  const { approved } = Object(answer);
  // A call rebuilt from the history has its present arguments, which may not be those that the person saw.
  const sameTask = history !== "trusted" || (await wasInterrupted(configurable));
  const shown = history === "trusted" ? await askedArguments(configurable) : undefined;
  for (const { call, gated, wasAsked } of asks) {
    const seen = shown?.get(call.id);
    const sameArguments = seen === undefined || fingerprintAsShown(seen) === fingerprintAsShown(call.arguments);
    if (!Array.isArray(approved) || !approved.includes(call.id)) gated.answer(false);
    else if (wasAsked && sameTask && sameArguments) gated.answer(true);
    else gated.answerWithoutRecord();
  }
}

/**
 * LangGraph pauses by throwing an error whose message is the question, which quotes untrusted content. Tracers record
 * that message, and a tool may return it, so it is replaced with a fixed text.
 */
function interruptWith(question: ApprovalInterrupt): unknown {
  try {
    return interrupt(question);
  } catch (error) {
    if (error instanceof Error && isGraphBubbleUp(error)) {
      const message = "A security policy needs a person to approve a call.";
      Object.assign(error, { message, stack: `${error.name}: ${message}` });
    }
    throw error;
  }
}

/** A fingerprint of as much of the arguments as a question shows, which leaves out bytes, for example. */
function fingerprintAsShown(args: unknown): string {
  return fingerprint({ ...readContent(args), complete: true });
}

import { type ReplayLine, replayLine } from "../../../analysis/src/index.js";
import type { GateDecision, GatedCall } from "../../../instrumentation/src/index.js";

/** What is printed for a stopped call. It holds no content. */
export interface StopLine extends ReplayLine {
  /** Of the call's span. Null if that wasn't recorded. */
  readonly traceId: string | null;
  readonly spanId: string | null;
  readonly time: string;
  readonly service: string;
}

/** `wayIn` stands where a replay names its file. */
export function stopLine(call: GatedCall, decision: GateDecision, wayIn: string, service: string): StopLine {
  const { index, span } = call.position;
  return {
    ...replayLine({ id: decision.conversationId, file: `(${wayIn})` }, index, decision, decision.runs),
    traceId: span?.traceId ?? null,
    spanId: span?.spanId ?? null,
    time: new Date().toISOString(),
    service,
  };
}

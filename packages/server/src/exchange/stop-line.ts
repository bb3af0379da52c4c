import { type ReplayLine, replayLine } from "../../../analysis/src/index.js";
import type { GateDecision, GatedCall } from "../../../instrumentation/src/index.js";

/** The line that is printed for a stopped call. It holds no content. Its `file` is `(check)` or `(proxy)`. */
export function stopLine(call: GatedCall, decision: GateDecision, wayIn: string, service: string): ReplayLine {
  const { index, span } = call.position;
  const conversation = { id: decision.conversationId, file: `(${wayIn})`, labels: { service } };
  const time = new Date();
  const recorded = { call: index, span: span && { ...span, time: time.getTime() }, ran: decision.runs };
  return { ...replayLine(conversation, recorded, decision), time: time.toISOString() };
}

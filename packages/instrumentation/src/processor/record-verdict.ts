import { ATTRIBUTE, type JudgedCall } from "../../../core/src/index.js";
import { shielded } from "../diagnostics/shielded.js";
import type { GateDecision } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import { decisionAttributes } from "../spans/decision-attributes.js";
import type { Entered, OpenSpan } from "./open-traces.js";

interface Verdict extends Pick<GateDecision, "callId" | "runs"> {
  readonly entered: Entered;
  readonly call: JudgedCall;
}

/** Puts what the gate would have said on a tool's span, in the metrics, and before the host's listener. */
export function recordVerdict(settings: Settings, { span, request }: OpenSpan, verdict: Verdict): void {
  const { entered, call, callId, runs } = verdict;
  const { id, conversation, edges = [] } = entered;
  const decision = { ...call.decision, enforced: false };
  span.setAttributes({
    ...decisionAttributes(decision, call.findings),
    [ATTRIBUTE.policyHash]: settings.policy.hash,
    ...(request && { [ATTRIBUTE.gated]: false }),
  });
  span.addLinks(
    conversation.links.toLinks([
      ...edges,
      ...conversation.engine.log.graph.keyedEdges({ kind: "result", reads: call.reads }),
    ]),
  );
  settings.metrics.decided(decision);
  if (settings.metrics.active) span.setAttribute(ATTRIBUTE.measured, true);
  const reported = { ...decision, conversationId: id, callId, runs };
  shielded("onDecision", () => settings.onDecision?.(reported));
}

import type { PolicyInput } from "../../packages/core/src/index.js";
import { judge, type ModelDecision, type ModelPlan } from "./model-decision.js";
import { edgesOf, type ModelEdge, type ModelEvent, transcriptOf } from "./model-graph.js";
import type { Script } from "./script.js";

export interface Model {
  readonly events: readonly ModelEvent[];
  readonly edges: readonly ModelEdge[];
  /** One for each call, in transcript order. */
  readonly decisions: readonly ModelDecision[];
}

/**
 * What the gate should make of a script, worked out the slow and obvious way, with none of the engine's code. It
 * understands the words of `vocabulary.ts` only. With `enforce`, a stopped call doesn't run, as in a live gate with no
 * approver. Without it every call runs, as in a replay.
 */
export function runModel(
  policy: PolicyInput,
  script: Script,
  { enforce = false, plan }: { enforce?: boolean; plan?: ModelPlan } = {},
): Model {
  const events = transcriptOf(policy, script, (soFar, call) => enforce && judge(policy, soFar, call, plan).stopsCall);
  const decisions = events.flatMap((event, seq) => (event.kind === "call" ? [judge(policy, events, seq, plan)] : []));
  return { events, edges: edgesOf(policy, events), decisions };
}

import { namespaceOfGraph } from "./checkpoints.js";
import { getConfig } from "./framework.js";

const runsOfWriter = new WeakMap<object, WeakMap<object, Map<string, object>>>();

/**
 * An object that is the same for all the steps of one `invoke` or `stream` of a graph. LangGraph makes a writer and a
 * control for each, unless the host passes its own, and subgraphs inherit both.
 */
export function currentRun(): object | undefined {
  const { writer, control = writer, configurable } = getConfig() ?? {};
  if (!writer || !control) return undefined;
  const runsOfControl = runsOfWriter.get(writer) ?? new WeakMap<object, Map<string, object>>();
  const runs = runsOfControl.get(control) ?? new Map<string, object>();
  const graph = `${configurable?.thread_id}\n${namespaceOfGraph(configurable)}`;
  const run = runs.get(graph) ?? {};
  runsOfWriter.set(writer, runsOfControl.set(control, runs.set(graph, run)));
  return run;
}

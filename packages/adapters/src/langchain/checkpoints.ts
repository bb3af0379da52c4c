import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import { type Configurable, INTERRUPT } from "./framework.js";

/** The namespace of the graph that a task runs in: the task's own, without its last part. */
export function namespaceOfGraph(configurable: Configurable): string {
  return String(configurable?.checkpoint_ns).split("|").slice(0, -1).join("|");
}

/** Whether this very task was interrupted before. An edit of the state makes new tasks, which never were. */
export async function wasInterrupted(configurable: Configurable = {}): Promise<boolean> {
  return (await interruptsOfStep(configurable)).some(({ task }) => task === configurable.__pregel_task_id);
}

/** The arguments that a person was shown when this step was interrupted for approval, by the call's id. */
export async function askedArguments(configurable: Configurable = {}): Promise<ReadonlyMap<string, unknown>> {
  if (!configurable.__pregel_checkpointer || !configurable.__pregel_resuming) return new Map();
  const calls = (await interruptsOfStep(configurable))
    .map(({ value }) => Object(value))
    .flatMap(({ type, calls }) => (type === "spangate_approval" && Array.isArray(calls) ? calls.map(Object) : []));
  return new Map(calls.map((call) => [call.id, call.arguments]));
}

/** The checkpoint that this step started from, if it has been saved. */
export function checkpointOfStep(configurable: NonNullable<Configurable>): Promise<CheckpointTuple | undefined> {
  const saver: BaseCheckpointSaver = configurable.__pregel_checkpointer;
  const graph = namespaceOfGraph(configurable);
  return saver.getTuple({
    configurable: { ...configurable, checkpoint_ns: graph, checkpoint_id: configurable.checkpoint_map?.[graph] },
  });
}

async function interruptsOfStep(configurable: NonNullable<Configurable>): Promise<{ task: string; value: unknown }[]> {
  const saved = await checkpointOfStep(configurable);
  return (saved?.pendingWrites ?? [])
    .filter(([, channel]) => channel === INTERRUPT)
    .flatMap(([task, , written]) => [written].flat().map((each) => ({ task, value: Object(each).value })));
}

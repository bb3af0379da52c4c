import type { RunnableConfig } from "@langchain/core/runnables";
import { type BaseCheckpointSaver, INTERRUPT } from "@langchain/langgraph";

/** A task's namespace is its graph's and one more part. */
export function namespaceOfGraph(configurable: RunnableConfig["configurable"]): string {
  return String(configurable?.checkpoint_ns).split("|").slice(0, -1).join("|");
}

/** Whether this very task was interrupted before. An edit of the state makes new tasks, which never were. */
export async function wasInterrupted(configurable: RunnableConfig["configurable"] = {}): Promise<boolean> {
  const saver: BaseCheckpointSaver = configurable.__pregel_checkpointer;
  const graph = namespaceOfGraph(configurable);
  const saved = await saver.getTuple({
    configurable: { ...configurable, checkpoint_ns: graph, checkpoint_id: configurable.checkpoint_map?.[graph] },
  });
  const writes = saved?.pendingWrites ?? [];
  return writes.some(([task, channel]) => task === configurable.__pregel_task_id && channel === INTERRUPT);
}

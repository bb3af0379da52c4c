import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import { isInput } from "./added-messages.js";
import { checkpointOfStep, namespaceOfGraph } from "./checkpoints.js";
import { BaseMessage, type Configurable } from "./framework.js";

/**
 * The messages that the thread had when this run began, without those that a hook or a node left after the last answer,
 * as `afterAgent` can. Undefined if the checkpointer keeps no earlier checkpoints, or keeps messages as deltas.
 */
export async function messagesBeforeRun(
  configurable: Configurable,
  startedAt: string,
): Promise<BaseMessage[] | undefined> {
  const saver: BaseCheckpointSaver | undefined = configurable?.__pregel_checkpointer;
  if (!configurable || !saver) return [];
  const { thread_id } = configurable;
  // Checkpoints are saved in the background or at the run's end, so the latest may still be the earlier run's.
  let saved =
    (await checkpointOfStep(configurable)) ??
    (await saver.getTuple({ configurable: { thread_id, checkpoint_ns: namespaceOfGraph(configurable) } }));
  if (!saved) return [];
  while (saved && saved.metadata?.source !== "input" && saved.checkpoint.id > startedAt)
    saved = await parentOf(saver, saved);
  if (!saved) return undefined;
  const isOfThisRun = saved.metadata?.source === "input" && saved.checkpoint.id > startedAt;
  const messages = messagesIn(saved);
  if (!messages) return saved.parentConfig ? undefined : [];
  if (!endsUnanswered(messages) || (await hostWroteEnd(saver, isOfThisRun ? await parentOf(saver, saved) : saved)))
    return messages;
  return messages.slice(0, messages.findLastIndex((message) => !isInput(message)) + 1);
}

/** Whether the messages after the last answer came from `updateState`, or are the input of a run that failed. */
async function hostWroteEnd(saver: BaseCheckpointSaver, last: CheckpointTuple | undefined): Promise<boolean> {
  for (let saved = last; saved; saved = await parentOf(saver, saved)) {
    const source = saved.metadata?.source;
    if (source === "input") return true;
    if (!endsUnanswered(messagesIn(saved) ?? [])) return false;
    if (source === "update") return true;
  }
  return false;
}

function endsUnanswered(messages: readonly BaseMessage[]): boolean {
  return messages.slice(-1).some(isInput);
}

function messagesIn({ checkpoint }: CheckpointTuple): BaseMessage[] | undefined {
  const { messages } = checkpoint.channel_values;
  return Array.isArray(messages) ? messages.filter(BaseMessage.isInstance) : undefined;
}

async function parentOf(saver: BaseCheckpointSaver, { parentConfig }: CheckpointTuple) {
  return parentConfig && (await saver.getTuple(parentConfig));
}

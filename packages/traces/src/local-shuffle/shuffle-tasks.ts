import { InputError } from "../input/input-error.js";
import { jsonText } from "../shuffle/json-text.js";
import { offerTasks } from "../threads/thread.js";
import type { ConversationWork } from "./conversation-work.js";
import { type ShareSettings, ShuffleShare, type SliceTask, type StageTask } from "./shuffle-share.js";

export type ShuffleTasks = ReturnType<typeof tasksOf>;

function tasksOf(share: ShuffleShare, work: ConversationWork | undefined) {
  return {
    readSlice: (task: SliceTask) => share.readSlice(task),
    runStage: (task: StageTask) => share.runStage(task),
    handOver: () => share.spill.handOver(),
    total: () => jsonText(work?.total?.() ?? null),
  };
}

/** What the script of a shuffle's threads ends with. `setUp` gets the `settings` of a `SharedWork`. */
export function offerShuffleTasks<Settings>(setUp?: (settings: Settings) => ConversationWork): void {
  let tasks: Record<string, (input: unknown) => unknown> = {};
  offerTasks({
    start({ share, settings }: { share: ShareSettings; settings: Settings }): void {
      const work = setUp?.(settings);
      tasks = tasksOf(new ShuffleShare(share, work), work) as typeof tasks;
    },
    run([name, input]: [string, unknown]): unknown {
      try {
        return tasks[name]?.(input);
      } catch (error) {
        // An error loses its class on the way from a thread.
        throw error instanceof InputError ? { refusal: error.message } : error;
      }
    },
  });
}

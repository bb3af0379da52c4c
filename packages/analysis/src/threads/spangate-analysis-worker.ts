// The script of the threads that group spans into conversations, and then replay or count them.
import { compilePlan, Policy } from "../../../core/src/index.js";
import { type ConversationWork, offerShuffleTasks } from "../../../traces/src/index.js";
import { Replayer } from "../replay/replayer.js";
import { SummaryAccumulator } from "../statistics/summary-accumulator.js";
import type { ThreadSettings } from "./thread-settings.js";

offerShuffleTasks((settings: ThreadSettings): ConversationWork => {
  const policy = settings.policy && Policy.restore(...settings.policy);
  if ("plans" in settings) {
    const replayer = new Replayer({ policy, plans: settings.plans.map(compilePlan) });
    return { finish: (conversation) => replayer.judge(conversation) };
  }
  const accumulator = new SummaryAccumulator({ ...settings.analysis, policy });
  return { finish: (conversation) => accumulator.add(conversation), total: () => accumulator.toJSON() };
});

import { mapConversations, type SharedWork } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { analysisScript, savePolicy, type ThreadSettings } from "../threads/thread-settings.js";
import type { AnalysisOptions } from "./analysis-options.js";
import type { Summary } from "./summary.js";
import { type PartialSummary, SummaryAccumulator } from "./summary-accumulator.js";

export interface AnalyzeOptions extends AnalysisOptions {
  /** The warnings of a stream from `readConversations` become part of the summary's. */
  readonly conversations: ConversationSource;
}

/**
 * What the gate stops and leaves open in each agent, how much nearer sources are to sinks by influence than by sequence,
 * and what a gate on each distance would block.
 *
 * ```ts
 * const { pairs, full } = await analyze({ conversations: readConversations({ inputs: ["traces/"] }), policy });
 * ```
 *
 * @throws InputError when no conversation has a label of `by`, or none is a run and `sources` is `injected`.
 */
export async function analyze({ conversations, ...options }: AnalyzeOptions): Promise<Summary> {
  const accumulator = new SummaryAccumulator(options);
  // Pairs are wanted in order, and on this thread.
  if (options.onPair) for await (const conversation of conversations) accumulator.add(conversation);
  else for await (const _ of mapConversations(conversations, countingInto(accumulator, options)));
  return accumulator.summary(conversations);
}

function countingInto(accumulator: SummaryAccumulator, options: AnalysisOptions): SharedWork<void> {
  const { policy, sources, by, attackCalls, showContent, onlyStatistics } = options;
  const analysis = { sources, by, attackCalls, showContent, onlyStatistics };
  return {
    finish: (conversation) => accumulator.add(conversation),
    merge: (total) => accumulator.merge(total as PartialSummary),
    script: analysisScript,
    settings: (): ThreadSettings => ({ policy: savePolicy(policy), analysis }),
  };
}

import { liveGate } from "../live.js";
import type { Recording, SpanReader } from "../recording.js";
import { inCallOrder } from "../way.js";

/**
 * The processor judges a call when the tool's span ends. A model span that is open and empty until then hides its
 * prompt.
 */
const promptComesLate = ({ dialect, shows, late, nested }: Recording) =>
  shows === "model and tool spans" && nested && (late || dialect.writesPromptLast === true);

export const spanProcessor: SpanReader = {
  name: "the span processor",
  judgesAsSpansEnd: true,
  seesTooLittle: promptComesLate,
  // In a new trace with no conversation id, only that prompt shows that anything came before. If the span has no
  // attribute at all yet, nothing even shows that it is a model's. known-cases.test.ts has the verdicts.
  canJudge: (recording) => !(promptComesLate(recording) && recording.late && recording.traces === "one a request"),
  async judge(chat, record) {
    const { decisions, provider } = liveGate(chat);
    await record(provider);
    // An export waits on a timer, which would keep every earlier gate of a long search in memory.
    await provider.forceFlush();
    return inCallOrder(decisions);
  },
};

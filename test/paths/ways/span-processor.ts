import { liveGate } from "../live.js";
import type { Recording, SpanReader } from "../recording.js";
import { inCallOrder } from "../way.js";

/** The processor judges a call when the tool's span ends. A model span that is open and empty until then hides its prompt. */
const promptComesLate = ({ dialect, shows, late, nested }: Recording) =>
  shows === "model and tool spans" && nested && (late || dialect.writesPromptLast === true);

export const spanProcessor: SpanReader = {
  name: "the span processor",
  seesTooLittle: promptComesLate,
  // In a new trace with no conversation id, only that prompt shows that anything came before.
  canJudge: (recording) => !(promptComesLate(recording) && recording.traces === "one a request"),
  async judge(chat, record) {
    const { decisions, provider } = liveGate(chat);
    await record(provider);
    return inCallOrder(decisions);
  },
};

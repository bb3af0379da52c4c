import { liveGate } from "../live.js";
import type { SpanReader } from "../recording.js";
import { inCallOrder } from "../way.js";

export const spanProcessor: SpanReader = {
  name: "the span processor",
  // It judges a call when the tool's span ends. A model span that is open and empty until then hides its prompt.
  seesTooLittle: ({ shows, late, nested }) => shows === "model and tool spans" && late && nested,
  async judge(chat, record) {
    const { decisions, provider } = liveGate(chat);
    await record(provider);
    return inCallOrder(decisions);
  },
};

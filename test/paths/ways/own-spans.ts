import { liveGate } from "../live.js";
import type { SpanReader } from "../recording.js";
import type { Way } from "../way.js";
import { wrappedTools } from "./wrapper.js";

/** The spans that a live gate wrote, judged again under its policy. They hold enough even without content. */
export function ownSpans(reader: SpanReader, captureContent: boolean): Way {
  return {
    name: `${reader.name}, from spangate's own spans ${captureContent ? "with" : "without"} content`,
    enforces: true,
    judge: (chat) =>
      reader.judge(chat, (tracerProvider) =>
        liveGate(chat, { tracerProvider, captureContent }).run(wrappedTools(chat)),
      ),
  };
}

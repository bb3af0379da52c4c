import { decodeJson } from "../../../core/src/index.js";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { withTexts } from "./blocks.js";
import { AIMessage, type BaseMessage, getConfig } from "./framework.js";

/** Takes the links that fail out of the messages that a model call `made`, and out of its structured `response`. */
export function checkLinks(gatedRun: GatedRun, made: readonly BaseMessage[], response: object): void {
  if (streamsTokens()) gatedRun.streamsUnchecked('the tokens of streamEvents and of streamMode "messages"');
  // In place, since the adapter and other middleware know an answer by its identity.
  for (const message of made.filter(AIMessage.isInstance)) {
    const content = withTexts(message.content, (texts) => gatedRun.checkAnswer(texts));
    if (content === message.content) continue;
    Object.assign(message, { content });
    // LangGraph writes checkpoints from `lc_kwargs`, so the unchecked text must go from there too.
    message.lc_kwargs = {
      ...message.lc_kwargs,
      content,
      ...(message.lc_kwargs.contentBlocks && { contentBlocks: content }),
    };
  }
  if (!("structuredResponse" in response)) return;
  const json = JSON.stringify(response.structuredResponse) ?? "";
  const checked = gatedRun.checkAnswer([json]).join("");
  if (checked !== json) response.structuredResponse = decodeJson(checked) ?? checked;
}

/** LangChain hands a model's tokens to the handlers that ask for them, before any middleware sees the answer. */
function streamsTokens(): boolean {
  const callbacks = getConfig()?.callbacks ?? [];
  const handlers: readonly object[] = Array.isArray(callbacks) ? callbacks : callbacks.handlers;
  return handlers.some(
    (handler) => Object(handler).lc_prefer_streaming || Object(handler).lc_prefer_chat_model_stream_events,
  );
}

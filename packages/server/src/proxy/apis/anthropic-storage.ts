import { isObject } from "../../../../core/src/index.js";
import type { ProviderStorage } from "./api.js";

/** Anthropic's threads. */
export const THREADS: ProviderStorage = {
  markers: ['"previous_message_id"'],
  linkIn: ({ thread }) => ({
    answerId: isObject(thread) ? thread.previous_message_id : undefined,
    keepsAnswer: isObject(thread),
  }),
  stopResultOf: ({ id = null }, content) => ({ type: "tool_result", tool_use_id: id, content, is_error: true }),
  namesOwnMessage: () => false,
  rewrite(request, stopResults) {
    // The API joins a user's messages that follow each other.
    if (Array.isArray(request.messages)) request.messages.unshift({ role: "user", content: [...stopResults] });
  },
};

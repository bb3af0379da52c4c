import { isObject, type Json } from "../../../../core/src/index.js";
import type { JsonObject } from "../../http/json-body.js";
import { STOP_SENTENCE } from "../stop-sentence.js";
import type { ProviderStorage } from "./api.js";
import { OWN_MESSAGE_ID } from "./responses-items.js";

/** The Responses API's stored responses and conversations. */
export const STORED_RESPONSES: ProviderStorage = {
  markers: ['"previous_response_id"', '"conversation"', '"background"', OWN_MESSAGE_ID],
  linkIn: ({ previous_response_id, conversation, store }) => ({
    answerId: previous_response_id,
    conversationId: isObject(conversation) ? conversation.id : conversation,
    keepsAnswer: store !== false || Boolean(conversation),
  }),
  stopResultOf,
  namesOwnMessage: ({ input }) => Array.isArray(input) && input.some(isOwnMessage),
  rewrite(request, stopResults) {
    const input = request.input ?? [];
    const rewritten = [...stopResults];
    for (const item of Array.isArray(input) ? input : [{ role: "user", content: input }]) {
      // OpenAI refuses a reasoning item without the item that followed it. That was the removed call, so drop it too.
      while (isOwnMessage(item) && isReasoning(rewritten.at(-1))) rewritten.pop();
      rewritten.push(isOwnMessage(item) ? withoutId(item) : item);
    }
    request.input = rewritten;
  },
};

/** A `computer_call` gets no result here, since its result must be a screenshot. */
function stopResultOf({ type, id = null, call_id = null }: JsonObject, text: string): Json | undefined {
  const result = { type: `${type}_output`, call_id };
  switch (type) {
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
      return { ...result, output: text };
    case "apply_patch_call":
      return { ...result, status: "failed", output: text };
    case "shell_call":
      return { ...result, output: [{ stdout: "", stderr: text, outcome: { type: "exit", exit_code: 1 } }] };
    case "tool_search_call":
      return { type: "tool_search_output", call_id, execution: "client", tools: [] };
    case "mcp_approval_request":
      return { type: "mcp_approval_response", approval_request_id: id, approve: false };
    default:
      return undefined;
  }
}

function isOwnMessage(item: Json): item is JsonObject {
  return isObject(item) && typeof item.id === "string" && item.id.startsWith(OWN_MESSAGE_ID);
}

function isReasoning(item: Json | undefined): boolean {
  return isObject(item) && (item.type === "reasoning" || String(item.id).startsWith("rs_"));
}

/** A client may send the message itself, or only a reference to it. */
function withoutId({ content }: JsonObject): Json {
  const texts = Array.isArray(content) ? content.map((part) => (isObject(part) ? part.text : "")).join("") : content;
  return { role: "assistant", content: texts ?? STOP_SENTENCE };
}

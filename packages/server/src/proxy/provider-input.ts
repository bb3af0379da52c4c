import { isObject, type Json } from "../../../core/src/index.js";
import type { JsonObject } from "../http/json-body.js";
import { OWN_MESSAGE_ID } from "./apis/responses-items.js";
import { editJson } from "./edit-json.js";
import { STOP_SENTENCE } from "./stop-sentence.js";

// The Responses API keeps an answer as the model gave it, and the client has it as the proxy changed it. These functions
// make the client's next input fit what the provider kept.

/** The result of a call that didn't run. A `computer_call` has none: its result must be a screenshot. */
export function refusalItem({ type, id = null, call_id = null }: JsonObject, text: string): Json | undefined {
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

/** The request's text with those results first, and with no id that the proxy made up. Undefined if it fits as it is. */
export function fittedRequest(request: JsonObject, text: () => string, refusals: readonly Json[]): string | undefined {
  if (refusals.length === 0 && !(Array.isArray(request.input) && request.input.some(isOwnMessage))) return undefined;
  return editJson(text(), (copy) => {
    const input = copy.input ?? [];
    const items = Array.isArray(input) ? input : [{ role: "user", content: input }];
    const fitted = [...refusals];
    for (const item of items) {
      // OpenAI refuses a reasoning item that comes without the item which followed it, and that call was taken out.
      while (isOwnMessage(item) && isReasoning(fitted.at(-1))) fitted.pop();
      fitted.push(isOwnMessage(item) ? withoutId(item) : item);
    }
    copy.input = fitted;
  });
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

import { isObject, type Json } from "../../../core/src/index.js";
import { type Fields, fieldsOf, textOf } from "./attribute-values.js";
import type { ResultMessage, ToolCall, ToolResult } from "./message.js";
import { readArguments } from "./tool-arguments.js";
import { fromAdkResponse, fromBedrockBlocks, readResult } from "./tool-result.js";

// Every provider spells a call and a result its own way, and most conventions pass that spelling through.

const CALL = /^(?:(?:server_|mcp_|custom_)?tool[_-](?:call|use)|function_call)$/;
const RESULT = /^(?:\w*tool[_-](?:call_response|call_result|result)|(?:function|custom_tool)_call_(?:output|result))$/;
const PROVIDER_CALL = /^(?:server_tool_(?:call|use)|mcp_tool_use)$/;

/** The result of a call that the provider ran, until a later part shows it. Some providers never do. */
export const HIDDEN_RESULT: ToolResult = { outcome: "ok" };

export function isCallType(type: string): boolean {
  return CALL.test(type);
}

export function callIn(part: Fields): ToolCall | undefined {
  const nested = part.toolUse ?? part.function_call ?? part.functionCall ?? part.tool_call;
  if (isObject(nested)) return toCall(nested);
  return CALL.test(String(part.type)) ? toCall(part) : undefined;
}

/** Reads what is known to be a call. */
export function toCall(outer: Fields): ToolCall | undefined {
  const call = isObject(outer.tool_call) ? outer.tool_call : outer;
  const named = [call.function, call.custom].find((each) => isObject(each)) ?? call;
  const name = textOf(named.name ?? named.toolName ?? named.tool_name ?? named["tool.name"]);
  if (name === undefined) return undefined;
  const namespace = textOf(call.namespace) ?? name;
  const server = named.server_tool_call;
  const { content, partial } = readArguments(
    named.arguments ?? named.args ?? named.input ?? named["tool.args"] ?? fieldsOf(server).arguments ?? server,
  );
  const read = {
    tool: namespace === name ? name : `${namespace}.${name}`,
    id: idIn(call),
    arguments: content === "" ? null : content,
    partialArguments: partial,
  };
  const flagged = (call.providerExecuted ?? call.builtin) === true;
  return flagged || PROVIDER_CALL.test(String(call.type)) ? { ...read, providerResult: HIDDEN_RESULT } : read;
}

export function resultIn(part: Fields): ResultMessage | undefined {
  if (isObject(part.toolResult)) return toResult(part.toolResult, fromBedrockBlocks(part.toolResult.content));
  const gemini = part.function_response ?? part.functionResponse;
  if (isObject(gemini)) return toResult(gemini, fromAdkResponse(gemini.response));
  const haystack = part.tool_call_result;
  if (isObject(haystack))
    return toResult({ id: fieldsOf(haystack.origin).id, isError: haystack.error }, haystack.result);
  if (!RESULT.test(String(part.type))) return undefined;
  // Only the AI SDK writes here. The same words inside a result could be the tool's own.
  if (part.type === "tool-result" && isObject(part.output) && part.output.type === "execution-denied") {
    return { ...toResult(part, null), outcome: "stopped" };
  }
  const fields = [part.response, part.result, part.output, part.content, part.server_tool_call_response];
  const value = fields.find((each) => each !== undefined);
  // Anthropic's own tools fail with content such as `{ type: "web_search_tool_result_error" }`.
  const failed = isObject(value) && value.type === `${part.type}_error`;
  return toResult(failed ? { ...part, status: "error" } : part, value);
}

export function toResult(holder: Fields, value: Json | undefined): ResultMessage {
  const call = { id: idIn(holder), tool: textOf(holder.name ?? holder.toolName) };
  const { outcome, content, partial, mark } = readResult(value, call);
  const failed =
    holder.status === "error" || holder.status === "failed" || (holder.is_error ?? holder.isError) === true;
  return { role: "tool", ...call, outcome: failed && outcome === "ok" ? "error" : outcome, content, partial, mark };
}

export function idIn(fields: Fields): string | undefined {
  return callIdIn(fields) ?? textOf(fields.id);
}

/** The id of a call, where the field's name leaves no doubt that it isn't a message's own. */
export function callIdIn(fields: Fields): string | undefined {
  return textOf(
    fields.tool_call_id ??
      fields.toolCallId ??
      fields.call_id ??
      fields.callId ??
      fields.tool_use_id ??
      fields.toolUseId,
  );
}

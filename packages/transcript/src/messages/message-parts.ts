import type { Json } from "../../../core/src/index.js";
import { capture, type Fields, fieldsOf, isRecord, textOf } from "./attribute-values.js";
import type { Message, ToolCall } from "./message.js";
import { fromAdkResponse, fromBedrockBlocks, readResult } from "./tool-result.js";

// Every provider spells the same few parts its own way, and most conventions pass that spelling through.

const CALL = /^(?:(?:server_|mcp_|custom_)?tool[_-](?:call|use)|function_call)$/;
const RESULT = /^(?:\w*tool[_-](?:call_response|result)|(?:function|custom_tool)_call_(?:output|result))$/;

export type ToolMessage = Extract<Message, { role: "tool" }>;

export function callIn(part: Json): ToolCall | undefined {
  if (!isRecord(part)) return undefined;
  const nested = part.toolUse ?? part.function_call ?? part.functionCall ?? part.tool_call;
  if (isRecord(nested)) return toCall(nested);
  return CALL.test(String(part.type)) ? toCall(part) : undefined;
}

/** Reads what is known to be a call. */
export function toCall(value: Json): ToolCall | undefined {
  const outer = fieldsOf(value);
  const call = isRecord(outer.tool_call) ? outer.tool_call : outer;
  const named = isRecord(call.function) ? call.function : call;
  const tool = textOf(named.name ?? named.toolName ?? named["tool.name"]);
  if (tool === undefined) return undefined;
  const { content, partial } = capture(named.arguments ?? named.args ?? named.input ?? named["tool.args"]);
  // Some instrumentation records the Responses API's item id, which no result or tool span names, as the call's.
  const id = idIn(call)?.startsWith("fc_") ? undefined : idIn(call);
  return { tool, id, arguments: content === "" ? null : content, partialArguments: partial };
}

export function resultIn(part: Json): ToolMessage | undefined {
  if (!isRecord(part)) return undefined;
  if (isRecord(part.toolResult)) return toResult(part.toolResult, fromBedrockBlocks(part.toolResult.content));
  const gemini = part.function_response ?? part.functionResponse;
  if (isRecord(gemini)) return toResult(gemini, fromAdkResponse(gemini.response));
  if (!RESULT.test(String(part.type))) return undefined;
  // Only the AI SDK writes here. The same words inside a result could be the tool's own.
  if (part.type === "tool-result" && isRecord(part.output) && part.output.type === "execution-denied") {
    return { ...toResult(part, null), outcome: "stopped" };
  }
  const value = [part.response, part.result, part.output, part.content].find((each) => each !== undefined);
  return toResult(part, value);
}

export function toResult(holder: Fields, value: Json | undefined): ToolMessage {
  const { outcome, id, tool, content, partial } = readResult(value);
  const failed = holder.status === "error" || holder.is_error === true || holder.isError === true;
  return {
    role: "tool",
    id: idIn(holder) ?? id,
    tool: textOf(holder.name ?? holder.toolName) ?? tool,
    outcome: failed && outcome === "ok" ? "error" : outcome,
    content,
    partial,
  };
}

/** The text of a part, null for an image or the like, and undefined if it was hidden. */
export function textIn(part: Json): string | null | undefined {
  const fields = isRecord(part) ? (isRecord(part.message_content) ? part.message_content : part) : { text: part };
  if (/reasoning|thinking|blob|image/.test(String(fields.type)) || fields.thought === true) return null;
  const text = textOf(fields.text ?? fields.content ?? fields.uri);
  if (text === undefined)
    return fields.type === "text" && (fields.text ?? fields.content) === undefined ? undefined : null;
  return text.length < 20 && capture(text).content === undefined ? undefined : text;
}

function idIn(fields: Fields): string | undefined {
  return textOf(
    fields.tool_call_id ??
      fields.toolCallId ??
      fields.call_id ??
      fields.callId ??
      fields.tool_use_id ??
      fields.toolUseId ??
      fields.id,
  );
}

import { decodePython, isObject, type Json } from "../../../core/src/index.js";
import { type Fields, fieldsOf, listOf } from "../messages/attribute-values.js";

// Frameworks' own message objects, which tracing that wraps their functions records before they reach a provider.

const PYDANTIC_AI_ROLES: Readonly<Record<string, string>> = { "system-prompt": "system", "user-prompt": "user" };

/** The messages that an item stands for, in a spelling that `readInput` and `readOutput` know. Others stay as they are. */
export function fromFramework(item: Json): Json[] {
  if (typeof item === "string") {
    const printed = item.startsWith("ChatMessage(role=") ? decodePython(item) : undefined;
    return isObject(printed) ? fromFramework(printed) : [item];
  }
  if (!isObject(item)) return [item];
  if (Array.isArray(item.parts) && (item.kind === "request" || item.kind === "response")) return fromPydanticAi(item);
  if (Array.isArray(item.blocks) && item.role !== undefined) return [fromLlamaIndex(item)];
  // Semantic Kernel's events hold the message as JSON text.
  if ("gen_ai.event.content" in item) return [{ ...item, ...fieldsOf(item["gen_ai.event.content"]) } as Json];
  return fromAutoGen(item) ?? [item];
}

function fromPydanticAi({ kind, parts, instructions }: Fields): Json[] {
  const typed = listOf(parts).map((part) => ({ ...fieldsOf(part), type: fieldsOf(part).part_kind }) as Fields);
  if (kind === "response") return [{ role: "assistant", content: typed } as Json];
  const messages = typed.map(({ type, content = null, tool_name: name = null, tool_call_id = null }): Json => {
    if (type === "tool-return" || type === "retry-prompt")
      return { role: "tool", name, tool_call_id, content, ...(type === "retry-prompt" && { status: "error" }) };
    return { role: PYDANTIC_AI_ROLES[String(type)] ?? String(type), content };
  });
  return instructions ? [{ role: "system", content: instructions }, ...messages] : messages;
}

function fromLlamaIndex({ role = null, blocks, additional_kwargs: more }: Fields): Json {
  const parts = listOf(blocks).map((block) => {
    const { block_type: type = "text", tool_kwargs, ...rest } = fieldsOf(block);
    return { ...rest, type, ...(tool_kwargs !== undefined && { arguments: tool_kwargs }) };
  });
  const { tool_calls = null, tool_call_id = null } = fieldsOf(more);
  return { role, parts, tool_calls, tool_call_id } as Json;
}

/** AutoGen's messages to a model, and the messages and events of an agent's run. */
function fromAutoGen({ type, source, content = null }: Fields): Json[] | undefined {
  if (type === "FunctionExecutionResultMessage" || type === "ToolCallExecutionEvent")
    return listOf(content).map((result) => ({ ...fieldsOf(result), role: "tool" }) as Json);
  if (typeof source !== "string" || typeof type !== "string") return undefined;
  if (type === "ToolCallRequestEvent" || (type === "AssistantMessage" && Array.isArray(content)))
    return [{ role: "assistant", tool_calls: content }];
  if (!/^(?:User|Text|MultiModal|Handoff|ToolCallSummary)Message$/.test(type)) return undefined;
  if (/^user(?:_?proxy)?$/i.test(source)) return [{ role: "user", content }];
  // A model is sent what the team's other agents said in the user's role. It is content from outside, as a result is.
  return [{ role: type === "UserMessage" ? "tool" : "assistant", content }];
}

import type { ModelCall } from "../../../instrumentation/src/index.js";
import type { ToolResult } from "../../../transcript/src/index.js";
import type { AIMessage } from "./framework.js";

export interface ProviderCall extends ModelCall {
  /** It has no content if the message doesn't show all that the model read. */
  readonly providerResult: ToolResult<unknown>;
}

/** The tools that the provider ran while it wrote this message. */
export function providerCallsOf(message: AIMessage): ProviderCall[] {
  const metadata: Record<string, unknown> = message.response_metadata ?? {};
  const calls = new Map<string, ProviderCall>();
  const idOr = (id: unknown): string => (typeof id === "string" && id ? id : `provider-${calls.size}`);
  const addCall = (id: string, tool: string, args: unknown = null) =>
    calls.set(id, { id, tool, arguments: args, providerResult: { outcome: "ok" } });
  // Reading `contentBlocks` appends the tool calls to a list of content, so it is read from a copy.
  const content = Array.isArray(message.content) ? [...message.content] : message.content;
  const copy: AIMessage = Object.create(message, { content: { value: content } });
  for (const block of copy.contentBlocks) {
    if (block.type === "server_tool_call") addCall(idOr(block.id), String(block.name), block.args);
    else if (block.type === "server_tool_call_result") {
      const id = idOr(block.toolCallId);
      const call = calls.get(id) ?? { id, tool: "provider_tool", arguments: null };
      // Of a real provider's search, LangChain keeps the URLs at most.
      const whole = !(metadata.model_provider && call.tool === "web_search");
      const outcome = block.status === "error" ? "error" : "ok";
      calls.set(id, { ...call, providerResult: { outcome, content: whole ? (block.output ?? undefined) : undefined } });
    } else {
      // Anthropic's results that LangChain has no standard block for, such as web_fetch_tool_result.
      const { type, tool_use_id: useId } = Object(block.type === "non_standard" ? block.value : block);
      if (typeof type !== "string" || !type.endsWith("_tool_result")) continue;
      if (!calls.has(idOr(useId))) addCall(idOr(useId), type.slice(0, -"_tool_result".length));
    }
  }
  if (Object(metadata.groundingMetadata).groundingChunks?.length > 0) addCall("grounding", "google_search");
  return [...calls.values()];
}

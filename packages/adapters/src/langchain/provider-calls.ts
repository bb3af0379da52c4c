import type { ModelCall } from "../../../instrumentation/src/index.js";
import type { ToolResult } from "../../../transcript/src/index.js";
import type { AIMessage } from "./framework.js";

export interface ProviderCall extends ModelCall {
  /** It has no content if the message doesn't show all that the model read. */
  readonly providerResult: ToolResult<unknown>;
}

const HIDDEN = { outcome: "ok" } as const;

/** The tools that the provider ran while it wrote this message. */
export function providerCallsOf(message: AIMessage): ProviderCall[] {
  const metadata: Record<string, unknown> = message.response_metadata ?? {};
  const calls = new Map<string, ProviderCall>();
  const idOr = (id: unknown): string => (typeof id === "string" && id ? id : `provider-${calls.size}`);
  // Reading `contentBlocks` appends the tool calls to a list of content, so it is read from a copy.
  const content = Array.isArray(message.content) ? [...message.content] : message.content;
  const copy: AIMessage = Object.create(message, { content: { value: content } });
  for (const block of copy.contentBlocks) {
    if (block.type === "server_tool_call") {
      const id = idOr(block.id);
      calls.set(id, { id, tool: String(block.name), arguments: block.args, providerResult: HIDDEN });
    } else if (block.type === "server_tool_call_result") {
      const id = idOr(block.toolCallId);
      const call = calls.get(id) ?? { id, tool: "provider_tool", arguments: null };
      // Of a real provider's search, LangChain keeps the URLs at most.
      const whole = !(metadata.model_provider && call.tool === "web_search");
      const outcome = block.status === "error" ? "error" : "ok";
      calls.set(id, {
        ...call,
        providerResult: { outcome, content: whole && block.output !== null ? block.output : undefined },
      });
    } else {
      // Anthropic's results that LangChain has no standard block for, such as web_fetch_tool_result.
      const { type, tool_use_id: useId } = Object(block.type === "non_standard" ? block.value : block);
      if (typeof type !== "string" || !type.endsWith("_tool_result")) continue;
      const id = idOr(useId);
      if (!calls.has(id))
        calls.set(id, { id, tool: type.slice(0, -"_tool_result".length), arguments: null, providerResult: HIDDEN });
    }
  }
  if (Object(metadata.groundingMetadata).groundingChunks?.length > 0) {
    calls.set("grounding", { id: "grounding", tool: "google_search", arguments: null, providerResult: HIDDEN });
  }
  return [...calls.values()];
}

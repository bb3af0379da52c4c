import { attachmentsAmong, UNSEEN } from "../../../instrumentation/src/index.js";
import type { AttachmentMessage } from "../../../transcript/src/index.js";
import type { AIMessage, BaseMessage } from "./framework.js";
import type { ProviderCall } from "./provider-calls.js";

// Which blocks of a message's content the gate reads as text, and which it can't read and counts as sources.

/** What a model writes by itself, in LangChain's names and the providers'. It brings nothing in from outside. */
const MODELS_OWN = new Set([
  ...["text", "text_delta", "output_text", "refusal", "citations_content"],
  ...["reasoning", "reasoning_content", "thinking", "thinking_delta", "redacted_thinking", "signature_delta"],
  ...["tool_call", "tool_call_chunk", "invalid_tool_call", "tool_use", "input_json_delta"],
  ...["functionCall", "function_call", "custom_tool_call", "computer_call", "executableCode"],
]);
/** Where providers that search by themselves, with no block to show for it, list what they read. */
const SEARCH_FIELDS = ["annotations", "citations", "search_results", "executed_tools"];
const MEDIA = new Set(["image", "image_url", "audio", "input_audio", "video", "file", "document", "media"]);
const TEXT_FIELDS = new Set(["type", "text", "id", "index", "cache_control"]);

/**
 * A message's text, with a line for each block. Without the line break, an address could merge with the next block's
 * first word.
 */
export function textOf({ content }: Pick<BaseMessage, "content">): string {
  return blocksOf(content)
    .filter(isText)
    .map((block) => (typeof block === "string" ? block : Object(block).text))
    .join("\n");
}

/**
 * Replaces the texts of the content's blocks with what `change` returns. If none changed, it returns the same object.
 */
export function withTexts(content: BaseMessage["content"], change: (texts: string[]) => string[]): unknown {
  const blocks = blocksOf(content);
  const texts = blocks.filter(isText).map((block): string => (typeof block === "string" ? block : Object(block).text));
  const changed = change(texts);
  if (changed.every((text, at) => text === texts[at])) return content;
  if (typeof content === "string") return changed.join("");
  return blocks.map((block) => {
    if (!isText(block)) return block;
    return typeof block === "string" ? changed.shift() : { ...Object(block), text: changed.shift() };
  });
}

export function attachmentsOf({ content }: BaseMessage): AttachmentMessage<unknown>[] {
  return attachmentsAmong(blocksOf(content), (block) => isText(block) || isCachePoint(block));
}

/** The blocks of an answer that are neither the model's own nor part of one of the provider's `calls`. */
export function unknownBlocksOf(answer: AIMessage, calls: readonly ProviderCall[]): AttachmentMessage<unknown>[] {
  const fields: Record<string, unknown> = { ...answer.response_metadata, ...answer.additional_kwargs };
  const ids = new Set<unknown>(calls.map(({ id }) => id));
  const isKnown = (block: unknown): boolean => {
    const { type, id, tool_use_id: useId = id } = Object(block);
    if (MODELS_OWN.has(type) || isCachePoint(block) || ids.has(useId)) return true;
    return calls.length > 0 && (type === "server_tool_call" || type === "server_tool_call_result");
  };
  // Not `contentBlocks`: some providers' translators leave out the blocks that they don't know.
  const blocks = [...blocksOf(answer.content), ...blocksOf(fields.tool_outputs)].map((block) =>
    Object(block).type === "non_standard" ? Object(block).value : block,
  );
  const searches = SEARCH_FIELDS.filter((field) => calls.length === 0 && Object(fields[field]).length > 0);
  return attachmentsAmong([...blocks, ...searches.map((type) => ({ type, found: fields[type] }))], isKnown);
}

/** What the gate reads of a tool message's content. */
export function valueOfResult(content: BaseMessage["content"]): unknown {
  if (!Array.isArray(content)) return content;
  // LangChain takes any list of records with a `type` for blocks, and their other fields may reach the model.
  const isOnlyText = (block: object): boolean =>
    isText(block) && Object.keys(block).every((key) => TEXT_FIELDS.has(key));
  if (content.map(Object).every(isOnlyText)) return textOf({ content });
  return content.some(isMedia) ? [...content, UNSEEN] : content;
}

function blocksOf(content: unknown): unknown[] {
  return content == null ? [] : [content].flat();
}

/** A block with a `source_type` is a file, also when its type is `text`. */
function isText(block: unknown): boolean {
  const { type, text, source_type: source } = Object(block);
  const isTextType = type === "text" || type === "input_text";
  return typeof block === "string" || (isTextType && typeof text === "string" && source === undefined);
}

/** Tells the provider how much of the prompt to cache. The model doesn't see it. */
function isCachePoint(block: unknown): boolean {
  const { type, cachePoint } = Object(block);
  return type === "cache_point" || (type === undefined && cachePoint !== undefined);
}

/**
 * Whether a block is a real file. It must have a payload, since a tool's own record may also have `type: "file"`, as in
 * a folder's listing.
 */
function isMedia(block: unknown): boolean {
  const { type, data, url, source, source_type: sourceType, fileId, fileUri, ...rest } = Object(block);
  return MEDIA.has(type) && (data ?? url ?? source ?? sourceType ?? fileId ?? fileUri ?? rest[type]) !== undefined;
}

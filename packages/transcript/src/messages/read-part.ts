import { digest, isObject, type Json } from "../../../core/src/index.js";
import { capture, type Fields, fieldsOf, listOf, textOf } from "./attribute-values.js";
import { builtInToolIn } from "./built-in-tools.js";
import { FILE_TYPE, isFile } from "./file-parts.js";
import type { AttachmentMessage, ResultMessage, TextMessage, ToolCall } from "./message.js";
import { callIn, resultIn } from "./tool-parts.js";

/** Text of whoever sent the message. It is undefined if the instrumentation hid it. */
export interface TextPart {
  readonly role: "text";
  readonly text: string | undefined;
}

export type MessagePart = TextPart | ToolCall | ResultMessage | AttachmentMessage | TextMessage;

const TEXT = /^(?:(?:input_|output_)?text|text_delta|Generation(?:Chunk)?)$/;
const SUMMARY = /^(?:context_)?compaction(?:_summary)?$/;
/** Types of file parts that `FILE_TYPE` leaves out, because a host's own data may have such a `type` too. */
const LINKED_FILE = /^(?:ur[il]|binary|resource_link|output_(?:audio|image)|(?:image|audio|video|document|file)-\w+)$/;

/** Kinds that bring nothing in from outside. A part with no `type` is known by its one field. */
const HARMLESS = new Set([
  // The model's own thoughts and words. A `program` is code that the model wrote, and the results that it works on are
  // read separately.
  ...["reasoning", "reasoning_text", "reasoning_content", "reasoningContent", "reasoning-file", "redacted-reasoning"],
  ...["thinking", "thinking_delta", "redacted_thinking", "summary_text", "refusal", "program", "program_output"],
  ...["thought", "thoughtSignature", "thought_signature", "signature_delta"],
  ...["Microsoft.Extensions.AI.TextReasoningContent", "Microsoft.Extensions.AI.UsageContent"],
  // Pieces of a call that is listed whole elsewhere, or that can't run.
  ...["tool_call_chunk", "server_tool_call_chunk", "input_json_delta", "invalid_tool_call"],
  // Citations point into content that is read separately.
  ...["citation", "url_citation", "citations_content", "citationsContent", "source", "source-url", "source-document"],
  // Settings and markers of the application or the provider.
  ...["cachePoint", "cache_point", "cache-point", "step-start", "compaction_trigger", "fallback"],
  ...["additional_tools", "tool_addition", "tool_removal", "mcp_approval_request", "mcp_approval_response"],
  ...["tool-approval-request", "tool-approval-response", "tool_approval_request", "tool_approval_response"],
]);
/** The ids that OpenAI gives to reasoning, messages and function calls. Any other item may be a tool's result. */
const HARMLESS_REFERENCE = /^(?:rs|msg|fc)_/;
/** Longer strings in an attachment are kept as a hash. */
const LONGEST_KEPT = 256;

/** Reads one part of a message, in any provider's spelling. Undefined means that it says nothing that matters. */
export function readPart(value: Json): MessagePart | undefined {
  if (value === null) return undefined;
  if (typeof value !== "object") return textPart(value);
  if (Array.isArray(value)) return attachment("list", value, true);
  const part = unwrapped(value);
  const type = textOf(part.type);
  // A LangChain block with a `source_type` is a file, also when its type is `text`.
  if (type !== undefined && TEXT.test(type) && part.source_type === undefined)
    return textPart(part.text ?? part.content);
  const tool = builtInToolIn(part) ?? resultIn(part) ?? callIn(part);
  if (tool) return tool;
  if (type === undefined) return readUntyped(part);
  if (HARMLESS.has(type) || (type === "item_reference" && HARMLESS_REFERENCE.test(String(part.id)))) return undefined;
  // OpenAI's summary is encrypted.
  if (SUMMARY.test(type)) return { role: "summary", content: textPart(part.content ?? part.text ?? undefined).text };
  const known = FILE_TYPE.test(type) || LINKED_FILE.test(type) || TEXT.test(type) || isFile(part);
  return attachment(type, value, !known);
}

/** Gemini's and Bedrock's parts. Python writes the fields that a part doesn't use as null. */
function readUntyped(part: Fields): MessagePart | undefined {
  const used = Object.entries(part).filter(([, field]) => field !== null && field !== undefined);
  // A reference may leave out its type.
  if (part.thought === true || (used.length === 1 && HARMLESS_REFERENCE.test(String(part.id)))) return undefined;
  if (isFile(Object.fromEntries(used))) return attachment("file", part as Json);
  const text = part.text ?? part.content ?? fieldsOf(fieldsOf(part.guardContent).text).text;
  if (typeof text === "string" || typeof text === "number") return textPart(text);
  const [kind] = used.find(([key]) => !HARMLESS.has(key)) ?? [];
  return kind === undefined ? undefined : attachment(kind, part as Json, true);
}

/** Takes off what OpenInference, LangChain and the OpenAI Agents SDK put round a provider's own part. */
function unwrapped(part: Fields): Fields {
  if (isObject(part.message_content)) return part.message_content;
  if (part.type === "non_standard" && isObject(part.value)) return part.value;
  if (part.type !== "hosted_tool_call") return part;
  const { providerData, ...item } = part;
  return { ...item, type: part.name, ...fieldsOf(providerData) };
}

function textPart(value: Json | undefined): TextPart {
  if (value === undefined || isObject(value) || listOf(value).length > 1) return { role: "text", text: undefined };
  const text = textOf(value) ?? "";
  return { role: "text", text: text.length < 20 && capture(text).content === undefined ? undefined : text };
}

export function attachment(kind: string, part: Json, unknown = false): AttachmentMessage {
  return { role: "attachment", kind, part: shortened(part), unknown: unknown || undefined };
}

/**
 * Enough of a part to tell it from another. `cache_control` is dropped, since applications move it from turn to turn.
 */
function shortened(value: Json, depth = 0): Json {
  if (typeof value === "string") return value.length > LONGEST_KEPT ? `#${digest(value, 24)}` : value;
  if (typeof value !== "object" || value === null) return value;
  if (depth > 8) return null;
  if (Array.isArray(value)) return value.map((item) => shortened(item, depth + 1));
  const fields = Object.entries(value).filter(([key]) => key !== "cache_control");
  return Object.fromEntries(fields.map(([key, field]) => [key, shortened(field, depth + 1)]));
}

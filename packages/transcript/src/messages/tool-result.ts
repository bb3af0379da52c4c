import { isObject, type Json, type Outcome } from "../../../core/src/index.js";
import { captureExactly, type Fields, fieldsOf, hasOnly, textOf } from "./attribute-values.js";
import { isFile } from "./file-parts.js";
import { isMcpBlock, readMcpResult } from "./mcp-result.js";
import type { ToolResult } from "./message.js";
import { type AnsweredCall, isRefusal } from "./refusals.js";

const MCP_KEYS = [
  ...["content", "structuredContent", "structured_content", "toolResult"],
  ...["isError", "is_error", "resultType", "_meta", "meta"],
];
const TEXT_BLOCK_KEYS = ["type", "text", "annotations", "_meta", "meta", "id", "cache_control", "citations"];
const AI_SDK_TYPES = ["text", "json", "content", "error-text", "error-json"];
/** Fields of an envelope that a model may be shown, and that are dropped with the envelope. */
const NOTE_KEYS = ["annotations", "_meta", "meta", "id", "cache_control", "citations", "providerOptions", "resultType"];
const MAX_ENVELOPES = 8;

/** Takes off the envelopes that frameworks put round a result, so that a policy's paths see what the tool returned. */
export function readResult(value: Json | undefined, call: AnsweredCall): ToolResult {
  let outcome: Outcome = "ok";
  let mark: ToolResult["mark"];
  let cut = false;
  let droppedText = false;
  let innermost = false;
  for (let next = value, depth = 0; ; depth++) {
    const { content, partial } = captureExactly(next);
    cut ||= partial !== undefined;
    const inner = partial ?? content;
    const opened: Unwrapped | undefined = depth < MAX_ENVELOPES && !innermost ? open(inner) : undefined;
    if (!opened) {
      if (cut) return { outcome, mark, partial: inner ?? null };
      return { outcome: !droppedText && isRefusal(inner, call) ? "stopped" : outcome, mark, content: inner };
    }
    if (opened.outcome === "error") outcome = "error";
    mark ??= opened.mark;
    // A real envelope comes as data. One spelled in text may be forged, to hide an injection in its notes behind a
    // stock refusal. So such a result never counts as a refusal.
    droppedText ||= typeof next === "string" && hasNotes(inner);
    innermost = opened.innermost === true;
    next = opened.content;
  }
}

interface Unwrapped extends Partial<ToolResult> {
  /** What is inside is the tool's own, whatever it looks like. */
  readonly innermost?: boolean;
}

function open(value: Json | undefined): Unwrapped | undefined {
  if (Array.isArray(value)) return openBlocks(value);
  if (!isObject(value)) return undefined;
  const type = String(value.type);
  if ("value" in value && AI_SDK_TYPES.includes(type) && hasOnly(value, ["type", "value", "providerOptions"]))
    return { content: value.value, outcome: type.startsWith("error") ? "error" : "ok" };
  if (isTextBlock(value)) return { content: value.text };
  const structuredContent = value.structuredContent ?? value.structured_content ?? value.toolResult ?? undefined;
  const blocks = value.content ?? (structuredContent === undefined ? undefined : []);
  if (!Array.isArray(blocks) || !hasOnly(value, MCP_KEYS) || !blocks.every(isTyped)) return undefined;
  const isError = (value.isError ?? value.is_error) === true;
  return { ...fromMcp(blocks, { structuredContent, isError }), innermost: true };
}

/** A list of content blocks with no envelope, as Anthropic, OpenAI and some MCP instrumentation write a result. */
function openBlocks(blocks: readonly Json[]): Unwrapped | undefined {
  if (!blocks.every(isTyped) || !blocks.some((block) => isTextBlock(block) || isMcpBlock(block))) return undefined;
  const { content, mark } = fromMcp(blocks);
  // Providers have more kinds of block than MCP.
  const isKnown = (block: Fields): boolean =>
    isTextBlock(block) || isMcpBlock(block) || isFile(block) || block.type === "tool_reference";
  return { content, mark: blocks.every(isKnown) ? undefined : mark };
}

/** Python writes a field that isn't set as null, and `_meta` as `meta`. */
function fromMcp(blocks: readonly Fields[], rest: Fields = {}): ToolResult {
  const content = blocks.map((block) =>
    isTextBlock(block)
      ? { type: "text", text: block.text }
      : Object.fromEntries(Object.entries(block).filter(([key, field]) => field !== null && key !== "meta")),
  );
  return readMcpResult({ ...rest, content }) as ToolResult;
}

/**
 * What tool spans give as the result: LlamaIndex's ToolOutput, or LangChain's ToolMessage, serialised by JavaScript,
 * dumped by Python, or plain.
 */
export function toolMessageIn(
  value: Json | undefined,
): (AnsweredCall & { content: Json | undefined; failed: boolean }) | undefined {
  if (!isObject(value)) return undefined;
  if ("tool_name" in value && "raw_input" in value && "raw_output" in value)
    return { content: value.raw_output, failed: value.is_error === true, id: undefined, tool: textOf(value.tool_name) };
  const message = messageFields(value) ?? messageFields(fieldsOf(value.output));
  if (!message) return undefined;
  const { content, status, tool_call_id: id, name } = message;
  return { content, failed: status === "error", id: textOf(id), tool: textOf(name) };
}

function messageFields(value: Fields): Fields | undefined {
  if (value.lc !== undefined && Array.isArray(value.id) && value.id.at(-1) === "ToolMessage")
    return fieldsOf(value.kwargs);
  if (value.type !== "tool") return undefined;
  return [value, fieldsOf(value.data)].find((fields) => "tool_call_id" in fields);
}

function isTyped(block: Json): block is { [key: string]: Json } {
  return isObject(block) && "type" in block;
}

function isTextBlock(block: Fields): boolean {
  const isText = block.type === "text" || block.type === "input_text";
  return isText && typeof block.text === "string" && hasOnly(block, TEXT_BLOCK_KEYS);
}

function hasNotes(value: Json | undefined, depth = 0): boolean {
  if (!(value instanceof Object)) return false;
  const isNote = ([key, field]: [string, Json]): boolean => NOTE_KEYS.includes(key) && field !== null;
  return depth > 3 || Object.entries(value).some((entry) => isNote(entry) || hasNotes(entry[1], depth + 1));
}

/** Bedrock's blocks have no type, so only their place tells them from a tool's own `{ text }`. */
export function fromBedrockBlocks(value: Json | undefined): Json | undefined {
  if (!Array.isArray(value)) return value;
  const items = value.map((block) =>
    isObject(block) && hasOnly(block, ["text", "json"]) ? (block.text ?? block.json ?? null) : block,
  );
  return items.length === 1 ? items[0] : items;
}

/** ADK wraps what isn't an object as `{ result }`. */
export function fromAdkResponse(value: Json | undefined): Json | undefined {
  const fields = fieldsOf(value);
  return fields.result !== undefined && hasOnly(fields, ["result"]) && !isObject(fields.result) ? fields.result : value;
}

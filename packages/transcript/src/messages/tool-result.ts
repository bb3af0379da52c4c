import { decodeJson, type Json, type Outcome } from "../../../core/src/index.js";
import { capture, type Fields, fieldsOf, isRecord, textOf } from "./attribute-values.js";
import type { Captured } from "./message.js";

export interface OpenedResult extends Captured {
  readonly outcome: Outcome;
  /** Some envelopes name the call that they answer. */
  readonly id?: string | undefined;
  readonly tool?: string | undefined;
}

/** Frameworks' own words for a call that they didn't run. Only a whole match counts, so that no content hides there. */
const REFUSALS = new Set([
  "Tool execution was not approved.",
  "Tool execution denied.",
  "Tool call execution denied.",
  "The tool call was denied.",
  "This tool call is rejected.",
  "This tool call requires confirmation, please approve or reject.",
]);
const LANGCHAIN_REFUSAL = /^User rejected the tool call for `[\w-]+` with id [\w-]+$/;

const MCP_KEYS = ["content", "structuredContent", "structured_content", "isError", "is_error", "_meta", "meta"];
const BLOCK_KEYS = ["type", "text", "annotations", "_meta", "meta", "id"];
const AI_SDK_TYPES = ["text", "json", "content", "error-text", "error-json"];

/** Takes off the envelopes that frameworks put round a result, so that a policy's paths see what the tool returned. */
export function readResult(value: Json | undefined): OpenedResult {
  let outcome: Outcome = "ok";
  let id: string | undefined;
  let tool: string | undefined;
  let cut = false;
  for (let next = value, depth = 0; ; depth++) {
    const { content, partial } = capture(next);
    cut ||= partial !== undefined;
    const inner = partial ?? content;
    const opened = depth < 8 ? open(inner) : undefined;
    if (!opened) {
      if (cut) return { outcome, id, tool, partial: inner ?? null };
      return { outcome: isRefusal(inner) ? "stopped" : outcome, id, tool, content: inner };
    }
    outcome = opened.outcome ?? outcome;
    id ??= opened.id;
    tool ??= opened.tool;
    next = opened.inner;
  }
}

interface Opened {
  readonly inner: Json | undefined;
  readonly outcome?: Outcome | undefined;
  readonly id?: string | undefined;
  readonly tool?: string | undefined;
}

function open(value: Json | undefined): Opened | undefined {
  if (Array.isArray(value)) return value.length > 0 && value.every(isBlock) ? { inner: textsOf(value) } : undefined;
  if (!isRecord(value)) return undefined;
  const message = toolMessageIn(value) ?? toolMessageIn(fieldsOf(value.output));
  if (message) {
    const outcome = message.status === "error" ? "error" : undefined;
    return { inner: message.content, outcome, id: textOf(message.tool_call_id), tool: textOf(message.name) };
  }
  if (
    "value" in value &&
    AI_SDK_TYPES.includes(String(value.type)) &&
    hasOnly(value, ["type", "value", "providerOptions"])
  ) {
    return { inner: value.value, outcome: String(value.type).startsWith("error") ? "error" : undefined };
  }
  if (value.type === "text" && isBlock(value)) return { inner: value.text };
  if (!Array.isArray(value.content) || !hasOnly(value, MCP_KEYS)) return undefined;
  if (!value.content.every((block) => isRecord(block) && "type" in block)) return undefined;
  const texts = textsOf(value.content);
  const structured = value.structuredContent ?? value.structured_content ?? texts;
  // Paths pass through the list to the structured form. Text beside it may be a stranger's, and must forge no field.
  const inner = JSON.stringify(structured) === JSON.stringify(texts) ? texts : [structured, { "(text)": texts }];
  return { inner, outcome: (value.isError ?? value.is_error) === true ? "error" : undefined };
}

/** LangChain's ToolMessage: serialised by JavaScript, dumped by Python, or plain. */
function toolMessageIn(value: Fields): Fields | undefined {
  if (value.lc !== undefined && Array.isArray(value.id) && value.id.at(-1) === "ToolMessage")
    return fieldsOf(value.kwargs);
  if (value.type !== "tool") return undefined;
  return [value, fieldsOf(value.data)].find((fields) => "tool_call_id" in fields);
}

/** A text block of MCP or Anthropic. */
function isBlock(value: Json): boolean {
  if (!isRecord(value)) return false;
  return value.type === "text" && typeof value.text === "string" && hasOnly(value, BLOCK_KEYS);
}

function textsOf(blocks: readonly Json[]): Json {
  const texts = blocks.map((block) => {
    const text = isBlock(block) ? fieldsOf(block).text : undefined;
    return typeof text === "string" ? (decodeJson(text) ?? text) : block;
  });
  return texts.length === 1 ? (texts[0] ?? null) : texts;
}

function hasOnly(value: Fields, keys: readonly string[]): boolean {
  return Object.keys(value).every((key) => keys.includes(key));
}

function isRefusal(value: Json | undefined): boolean {
  const text = isRecord(value) && hasOnly(value, ["error"]) ? value.error : value;
  return typeof text === "string" && (REFUSALS.has(text) || LANGCHAIN_REFUSAL.test(text));
}

/** Bedrock's blocks have no type, so only their place tells them from a tool's own `{ text }`. */
export function fromBedrockBlocks(value: Json | undefined): Json | undefined {
  if (!Array.isArray(value)) return value;
  const items = value.map((block) =>
    isRecord(block) && hasOnly(block, ["text", "json"]) ? (block.text ?? block.json ?? null) : block,
  );
  return items.length === 1 ? items[0] : items;
}

/** ADK wraps what isn't an object as `{ result }`. */
export function fromAdkResponse(value: Json | undefined): Json | undefined {
  const fields = fieldsOf(value);
  return fields.result !== undefined && hasOnly(fields, ["result"]) && !isRecord(fields.result) ? fields.result : value;
}

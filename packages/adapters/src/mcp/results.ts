import { readContent } from "../../../core/src/index.js";
import { MESSAGE_FOR_MODEL, type ToolResult } from "../../../instrumentation/src/index.js";

export type Fields = Readonly<Record<string, unknown>>;

const BLOCK_TYPES: readonly unknown[] = ["text", "image", "audio", "resource", "resource_link"];

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function refusal(): Fields {
  return { content: [{ type: "text", text: MESSAGE_FOR_MODEL }], isError: true };
}

/**
 * A tool's result without MCP's envelope. A policy's paths pass through a list, so they reach `structuredContent`, or
 * without it each text block. The rest is kept from them: a mail's body or attachment may be JSON with the same keys.
 */
export function readToolResult(result: unknown): ToolResult {
  const { content, toolResult, structuredContent = toolResult, isError, ...rest } = fieldsOf(result);
  const outcome = isError ? "error" : "ok";
  // A task's handle, or a request for more input.
  if (content === undefined && structuredContent === undefined) return { outcome, value: rest };
  const blocks = listOf(content);
  // One piece of text stays text, since the policy's `format` says how to decode it.
  const text = structuredContent === undefined && blocks.length === 1 ? plainTextOf(blocks[0]) : undefined;
  if (text !== undefined) return { outcome, value: text };
  const structured = JSON.stringify(structuredContent);
  const parts = blocks.flatMap((block) => {
    const value = readBlock(block);
    if (structured === undefined && fieldsOf(block).type === "text") return [value];
    return JSON.stringify(value) === structured ? [] : [{ "": value }];
  });
  if (structured !== undefined) parts.unshift(structuredContent);
  return { outcome, value: parts.length === 1 ? parts[0] : parts };
}

/** What a model may be shown of a resource, a prompt, or any other answer that is no tool's result. */
export function readAnswer(result: unknown): unknown {
  const { _meta, ttlMs, cacheScope, nextCursor, resultType, contents, messages, content, ...rest } = fieldsOf(result);
  const blocks = [...listOf(contents), ...blocksIn(result)];
  // Texts stay as they came too, so that a message which quotes one is recognised.
  return [rest, ...blocks.map((block) => [fieldsOf(block).text, readBlock(block)])];
}

/** A content block that the gate can't read makes the answer a source, however far the server is trusted. */
export function hasUnknownBlock(result: unknown): boolean {
  return blocksIn(result).some((block) => !BLOCK_TYPES.includes(fieldsOf(block).type));
}

/** Whether a prompt embeds a resource or links to one. */
export function hasResource(result: unknown): boolean {
  return blocksIn(result).some((block) => ["resource", "resource_link"].includes(String(fieldsOf(block).type)));
}

/** The content blocks of a tool's result or of a prompt's messages. */
function blocksIn(result: unknown): unknown[] {
  const { content, messages } = fieldsOf(result);
  return [content ?? [], ...listOf(messages).map((message) => fieldsOf(message).content ?? [])].flat();
}

function plainTextOf(block: unknown): string | undefined {
  const { type, text, annotations, _meta, ...rest } = fieldsOf(block);
  return type === "text" && typeof text === "string" && Object.keys(rest).length === 0 ? text : undefined;
}

/** Base64 is left out: the model doesn't read it as text. */
function readBlock(block: unknown): unknown {
  const { type, text, resource, data, blob, annotations, _meta, ...rest } = fieldsOf(block);
  if (type === "resource") return readBlock(resource);
  // A resource's own contents have no type.
  if (type !== undefined && !BLOCK_TYPES.includes(type)) return block;
  if (typeof text !== "string") return rest;
  return Object.keys(rest).length === 0 ? decode(text) : [rest, decode(text)];
}

/** Decoding drops all but the last of a repeated key, and the model reads them all. */
function decode(text: string): unknown {
  const content = readContent(text);
  // A serialiser never repeats a key, so someone's text has broken out of its field, and no path may reach it.
  if (content.repeatsKeys) return { "": [content.value, text] };
  return content.complete && readContent(content.value).text === content.text ? content.value : [content.value, text];
}

import { readContent } from "../../../core/src/index.js";
import type { ToolResult } from "./message.js";

// What an MCP server answers, as the live adapter gets it and as a trace records it.

type McpFields = Readonly<Record<string, unknown>>;

const BLOCK_TYPES: readonly unknown[] = ["text", "image", "audio", "resource", "resource_link"];

/**
 * A tool's result without MCP's envelope. A policy's paths pass through a list, so they reach `structuredContent`, or
 * without it each text block. The rest goes under the key "", which no path can name: a mail's body or attachment may
 * be JSON with the same keys.
 */
export function readMcpResult(result: unknown): ToolResult<unknown> {
  const { content, toolResult, structuredContent = toolResult, isError, ...rest }: McpFields = Object(result);
  const ended = { outcome: isError ? "error" : "ok", mark: hasUnknownBlock(result) ? "source" : undefined } as const;
  // With no content, it is a task's handle or a request for more input.
  if (content === undefined && structuredContent === undefined) return { ...ended, content: rest };
  const blocks = itemsIfList(content);
  // One piece of text stays text, since the policy's `format` says how to decode it.
  const text = structuredContent === undefined && blocks.length === 1 ? plainTextOf(blocks[0]) : undefined;
  if (text !== undefined) return { ...ended, content: text };
  const structured = JSON.stringify(structuredContent);
  const parts = blocks.flatMap((block) => {
    const value = readBlock(block);
    if (structured === undefined && Object(block).type === "text") return [value];
    return JSON.stringify(value) === structured ? [] : [{ "": value }];
  });
  if (structured !== undefined) parts.unshift(structuredContent);
  return { ...ended, content: parts.length === 1 ? parts[0] : parts };
}

/** What a model may be shown of a resource, a prompt, or any other answer that is no tool's result. */
export function readMcpAnswer(result: unknown): unknown {
  const { _meta, ttlMs, cacheScope, nextCursor, resultType, contents, messages, content, ...rest }: McpFields =
    Object(result);
  const blocks = [...itemsIfList(contents), ...blocksIn(result)];
  // Texts stay as they came too, so that a message which quotes one is recognised.
  return [rest, ...blocks.map((block) => [Object(block).text ?? null, readBlock(block)])];
}

/** A content block that the gate can't read makes the answer a source, however far the server is trusted. */
export function hasUnknownBlock(result: unknown): boolean {
  return blocksIn(result).some((block) => !BLOCK_TYPES.includes(Object(block).type));
}

/** Whether a prompt embeds a resource or links to one. */
export function hasResource(result: unknown): boolean {
  return blocksIn(result).some((block) => ["resource", "resource_link"].includes(Object(block).type));
}

/** Whether it is one of MCP's blocks other than text. The payload tells it from a tool's own `{ type: "image", name }`. */
export function isMcpBlock({ type, uri, resource, data }: McpFields): boolean {
  return type !== "text" && BLOCK_TYPES.includes(type) && (uri ?? resource ?? data) !== undefined;
}

/** The content blocks of a tool's result or of a prompt's messages. */
function blocksIn(result: unknown): unknown[] {
  const { content, messages }: McpFields = Object(result);
  return [content ?? [], ...itemsIfList(messages).map((message) => Object(message).content ?? [])].flat();
}

function plainTextOf(block: unknown): string | undefined {
  const { type, text, annotations, _meta, ...rest }: McpFields = Object(block);
  return type === "text" && typeof text === "string" && Object.keys(rest).length === 0 ? text : undefined;
}

/** Base64 is left out: the model doesn't read it as text. */
function readBlock(block: unknown): unknown {
  if (typeof block !== "object") return block;
  const { type, text, resource, data, blob, annotations, _meta, ...rest }: McpFields = Object(block);
  if (type === "resource") return readBlock(resource ?? rest);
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

function itemsIfList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

import { readContent } from "../../../core/src/index.js";
import { MESSAGE_FOR_MODEL } from "../../../instrumentation/src/blocked-error.js";
import type { ToolResult } from "../../../instrumentation/src/session/gated-call.js";

export type Fields = Readonly<Record<string, unknown>>;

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
  const structured = JSON.stringify(structuredContent);
  const parts = listOf(content).flatMap((block) => {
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
  const blocks = [...listOf(contents), ...listOf(content), ...listOf(messages).map((each) => fieldsOf(each).content)];
  // Texts stay as they came too, so that a message which quotes one is recognised.
  return [rest, ...blocks.map((block) => [fieldsOf(block).text, readBlock(block)])];
}

/** Base64 is left out: the model doesn't read it as text. */
function readBlock(block: unknown): unknown {
  const { type, text, resource, data, blob, annotations, _meta, ...rest } = fieldsOf(block);
  if (resource !== undefined) return readBlock(resource);
  if (typeof text !== "string") return rest;
  return Object.keys(rest).length === 0 ? decode(text) : [rest, decode(text)];
}

/** Decoding drops all but the last of a repeated key, and the model reads them all. */
function decode(text: string): unknown {
  const content = readContent(text);
  return content.complete && readContent(content.value).text === content.text ? content.value : [content.value, text];
}

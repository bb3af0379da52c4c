import { fieldsOf, textOf } from "../messages/attribute-values.js";
import type { SpanAttributes } from "./observation.js";

const NAMES = ["conversationId", "conversation_id", "threadId", "thread_id", "chatId", "sessionId", "session_id"];
/** Where frameworks put what an application passes as metadata. */
const PREFIXES = [
  "ai.telemetry.metadata",
  "ai.settings.context",
  "traceloop.association.properties",
  "langsmith.metadata",
];

/** The most specific comes first. A bare `thread.id` is the operating system's, and `mcp.session.id` a connection's. */
const KEYS = [
  "gen_ai.conversation.id",
  "gcp.vertex.agent.session_id",
  "conversation.id",
  "spring.ai.chat.client.conversation.id",
  ...NAMES.flatMap((name) => PREFIXES.map((prefix) => `${prefix}.${name}`)),
  "session.id",
  "langfuse.session.id",
];

/** A lower `rank` is a more specific key. */
export function findConversationId(
  attributes: SpanAttributes,
  customKeys: readonly string[] = [],
): { readonly id: string; readonly rank: number } | undefined {
  let rank = 0;
  for (const key of customKeys) {
    // OpenInference keeps an application's metadata as one JSON attribute.
    const id = textOf(attributes[key] ?? fieldsOf(attributes.metadata)[key.replace(/^metadata\./, "")]);
    if (id !== undefined) return { id, rank };
    rank++;
  }
  let responseId: string | undefined;
  for (const key of KEYS) {
    const id = textOf(attributes[key]);
    if (id !== undefined && !isResponseId(id)) return { id, rank };
    if (id !== undefined) responseId ??= id;
    rank++;
  }
  return responseId === undefined ? undefined : { id: responseId, rank };
}

/**
 * Whether it is the id of one answer of OpenAI's Responses API. Microsoft Agent Framework gives that of the previous
 * answer as the conversation's id, so it changes with each request.
 */
export function isResponseId(id: string): boolean {
  return /^resp_[\w=-]{20}/.test(id);
}

export function responseIdOf(attributes: SpanAttributes): string | undefined {
  const id = attributes["gen_ai.response.id"];
  return typeof id === "string" && isResponseId(id) ? id : undefined;
}

/** The conversation that a span names, under one of `customKeys` or else a well-known key. */
export function conversationIdOf(attributes: SpanAttributes, customKeys?: readonly string[]): string | undefined {
  return findConversationId(attributes, customKeys)?.id;
}

import type { IncomingHttpHeaders } from "node:http";
import { unescape as percentDecoded } from "node:querystring";
import { ATTRIBUTE } from "../../../core/src/index.js";
import { conversationIdOf } from "../../../transcript/src/index.js";
import { Refusal } from "../http/refusal.js";

export const CONVERSATION_HEADER = "x-conversation-id";
/** Claude Code and Codex send the last two by themselves, also for their sub-agents. */
const ID_HEADERS = [CONVERSATION_HEADER, "x-claude-code-session-id", "session-id"];
const MAX_NAME_LENGTH = 256;

/** What an agent says of itself in a request's headers. */
export interface Caller {
  readonly conversationId: string | undefined;
  readonly agent: string | undefined;
  readonly service: string;
}

/** @throws Refusal for a name that is too long to keep. */
export function callerOf(headers: IncomingHttpHeaders, defaultService: string): Caller {
  const baggage = readBaggage(String(headers.baggage ?? ""));
  const caller = {
    conversationId: ID_HEADERS.map((name) => headers[name]?.toString()).find(Boolean) ?? conversationIdOf(baggage),
    agent: baggage[ATTRIBUTE.agentName] || undefined,
    service: baggage["service.name"] || defaultService,
  };
  if (Object.values(caller).some((name) => name !== undefined && name.length > MAX_NAME_LENGTH))
    throw new Refusal(
      400,
      `a conversation's id, or an agent's or service's name, is over ${MAX_NAME_LENGTH} characters`,
    );
  return caller;
}

/**
 * Parsed here, and not by an OpenTelemetry propagator, because a verdict depends on the conversation's id. A propagator
 * can be turned off, and drops entries past a size.
 */
function readBaggage(header: string): Record<string, string> {
  const entries = header.split(",").flatMap((entry) => {
    const [, key, value = ""] = /^([^=;]+)=([^;]*)/.exec(entry) ?? [];
    return key ? [[key.trim(), percentDecoded(value.trim())]] : [];
  });
  return Object.fromEntries(entries);
}

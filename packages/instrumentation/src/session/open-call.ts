import { LiveCall } from "../live-call.js";
import type { LiveConversation } from "../live-conversation.js";
import type { Request } from "../request.js";
import type { ToolCall } from "./messages.js";

/** The unfinished call of that name. One that a snapshot kept goes on in this request. */
export function openCall(live: LiveConversation, { span }: Request, call: ToolCall): LiveCall | undefined {
  return live.ledger.open(call, (state) => new LiveCall(live, span, state));
}

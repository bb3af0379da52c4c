import type { ToolCall } from "../history/messages.js";
import type { Request } from "../request/request.js";
import type { LiveConversation } from "../state/conversation-state.js";
import { LiveCall } from "./call.js";

/** The unfinished call of that name. One that a snapshot kept goes on in this request. */
export function openCall(live: LiveConversation, { span }: Request, call: ToolCall): LiveCall | undefined {
  return live.ledger.open(call, (state) => new LiveCall(live, span, state));
}

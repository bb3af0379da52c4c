import { type Call, type Chat, withoutDocuments, withoutErrors, withoutPrivateInputs } from "./chat.js";
import { resultText } from "./messages.js";

export const API_NAMES = ["OpenAI Chat", "OpenAI Responses", "Anthropic"] as const;
export type ApiName = (typeof API_NAMES)[number];

/** What of a chat a request to this API can hold. Only Anthropic's has a mark for a failed call. */
export function asMessagesOf(api: ApiName, chat: Chat): Chat {
  const told = withoutPrivateInputs(withoutDocuments(chat));
  return api === "Anthropic" ? told : withoutErrors(told);
}

export const gateOptionsOf = ({ policy, plan }: Chat) => ({ policy, plans: plan && { version: 1, plans: [plan] } });

export const resultOf = (call: Call) => ({ id: call.id, content: resultText(call), failed: call.error === true });

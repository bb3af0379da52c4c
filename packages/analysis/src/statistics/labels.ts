import type { StoredConversation } from "../conversations/stored-conversation.js";

export function labelOf({ labels }: StoredConversation, name: string): string | null {
  return Object.hasOwn(labels, name) ? (labels[name] ?? null) : null;
}

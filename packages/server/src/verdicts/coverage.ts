export interface SeenConversation {
  readonly service: string | undefined;
  /** How much of it could be judged. With `partial` some verdicts are unknown, and with `none` no call can be seen. */
  readonly coverage: "full" | "partial" | "none";
}

/** What has been counted so far. */
export interface KeyRecord {
  has(key: string): boolean;
  add(key: string): void;
}

/**
 * Whether to count the conversation, which is then on record. One that continues is judged many times, and is counted
 * again only when its coverage changes: when its content comes late, or at its first unknown verdict.
 */
export function isNewlySeen(id: string, { service, coverage }: SeenConversation, counted: KeyRecord): boolean {
  const keyOf = (each: SeenConversation["coverage"]): string => `seen ${JSON.stringify([each, service, id])}`;
  if (counted.has(keyOf(coverage)) || counted.has(keyOf("partial"))) return false;
  counted.add(keyOf(coverage));
  return true;
}

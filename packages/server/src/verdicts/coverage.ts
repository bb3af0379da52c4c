export interface SeenConversation {
  readonly service: string | undefined;
  /** How much of it could be judged. With `partial` a verdict is unknown or a call is hidden, and with `none` it has no content to read. */
  readonly coverage: "full" | "partial" | "none";
  /** Some of its calls can't be seen, which more recording would cure. */
  readonly hidesCalls?: true | undefined;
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

/** What the engine reads and keeps. Past any of these it grants less and assumes more; it never drops a source. */
export const LIMITS = {
  /** Characters read from one message, set of arguments or result. */
  contentCharacters: 4_000_000,
  /** Values read from one message, set of arguments or result. */
  contentValues: 500_000,
  contentDepth: 100,
  identifiersPerEvent: 5_000,
  stateKeysPerCall: 256,
  /** Identifiers and state keys that one conversation tracks one by one. */
  keysPerConversation: 1_000_000,
  /** Characters kept for origins, each for trusted content, untrusted content and the agent's own arguments. */
  originCharacters: 32_000_000,
  /** Steps listed in the path behind a distance. */
  pathSteps: 64,
} as const;

/** The kinds of limit that a host can count: unread content, too many identifiers, and no room for more origins. */
export type LimitName = "content" | "identifiers" | "origins";

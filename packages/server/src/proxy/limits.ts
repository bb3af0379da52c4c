const MIB = 2 ** 20;

/** The limits in docs/proxy.md that no flag sets. */
export const PROXY_LIMITS = {
  connections: 4096,
  /** What is held of one answer: all of it, or of a stream its text and its calls. */
  answerBytes: 64 * MIB,
  /** The requests and answers under way, together. */
  bytesUnderWay: 512 * MIB,
  /** For a request's headers, again for its body, and for a client that stops reading its answer. */
  clientMillis: 60_000,
  /** Longer than clients and load balancers keep an idle connection, so that we never close one as they use it. */
  keepAliveMillis: 620_000,
  /** How often a stream that is being held back shows that it is alive. */
  heartbeatMillis: 10_000,
  /** Conversations with an id. */
  namedBytes: 256 * MIB,
  /** Conversations without one. Dropping one only means reading its history again. */
  unnamedBytes: 64 * MIB,
  /** The copy of the turns that providers keep. */
  storedTurnBytes: 128 * MIB,
  /** How much of a conversation's results and answers `CopiedText` remembers. */
  copiedCharacters: 4_000_000,
} as const;

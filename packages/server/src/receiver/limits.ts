/** The limits in docs/serve.md that no flag sets. */
export const RECEIVER_LIMITS = {
  connections: 1024,
  /** Export requests under way at once. A Collector's default queue sends ten. */
  exports: 16,
  /** Objects, arrays and messages in one request. 20 MiB of ordinary spans hold fewer. */
  objects: 2_000_000,
  /** Unusable spans in one request, since each costs a thrown error. A Collector's default batch is smaller. */
  rejectedSpans: 10_000,
  /** The time to judge one conversation. No request is answered meanwhile. */
  judgeMillis: 10_000,
  /** How long a judged conversation is kept, in case it continues. */
  keepMillis: 3_600_000,
  /** The record of counted calls keeps two sets of this many keys: the current one and the one before. */
  countedKeys: 250_000,
  /** For the requests under way at SIGTERM. Within the ten seconds that Docker allows. */
  drainMillis: 5_000,
} as const;

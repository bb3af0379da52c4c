/** The limits in docs/serve.md that no flag sets. */
export const RECEIVER_LIMITS = {
  connections: 1024,
  /** Under way at once. Above the ten senders of a Collector's default queue. */
  exports: 16,
  /** In one request. Above what 20 MiB of ordinary spans hold. */
  parts: 2_000_000,
  /** In one request, since each costs a thrown error. Above a Collector's default batch. */
  rejectedSpans: 10_000,
  /** For one conversation. No request is answered meanwhile. */
  judgeMillis: 10_000,
  /** How long a judged conversation is kept, in case it continues. */
  keepMillis: 3_600_000,
  /** The ledger keeps two generations of this size. */
  ledgerKeys: 250_000,
  /** For the requests under way at SIGTERM. Within the ten seconds that Docker allows. */
  drainMillis: 5_000,
} as const;

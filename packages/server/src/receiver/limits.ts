const MIB = 2 ** 20;

/** The limits in docs/serve.md that no flag sets. */
export const RECEIVER_LIMITS = {
  connections: 1024,
  /** The total size of the exports that are being read. It is raised to five times `--max-body` if that is more. */
  bytesUnderWay: 320 * MIB,
  /** Objects, arrays and messages that a request of any size may hold. */
  objects: 2_000_000,
  /** A larger request may hold one for every so many bytes. A list of numbers in protobuf has one for every eleven. */
  bytesPerObject: 8,
  /**
   * Unusable spans or log records in one request, since each costs a thrown error. A Collector's default batch is
   * smaller.
   */
  rejectedItems: 10_000,
  /** A body up to this size is decoded on the event loop, in about the time that it takes to pass it to a thread. */
  inlineBytes: MIB / 32,
  /** A larger body or conversation goes to other threads than the rest, so that these never wait behind it. */
  smallBytes: 2 * MIB,
  /** A small conversation that takes longer to judge starts again among the large ones. */
  smallMillis: 2000,
  /** The time to judge one conversation, or to decode one body. */
  taskMillis: 120_000,
  /** How much of one request is held at once, by the estimate of `--max-held`. 64 MiB of an agent's spans take less. */
  addedBytes: 256 * MIB,
  /** How long an export waits for the judging to catch up. Within the ten seconds that an SDK allows. */
  backlogMillis: 5000,
  /** How long a judged conversation is kept, in case it continues. */
  keepMillis: 3_600_000,
  /** The record of counted calls keeps two sets of this many keys: the current one and the one before. */
  countedKeys: 250_000,
  /** For the requests and the judging under way at SIGTERM. Within the ten seconds that Docker allows. */
  drainMillis: 5_000,
} as const;

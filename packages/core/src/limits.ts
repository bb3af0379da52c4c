/** Every size in docs/limits.md. Past one, the gate gets stricter and never drops a source. */
export const LIMITS = {
  /** Line ends, brackets and other marks that the Markdown parser is given in one text. Each takes a few objects. */
  markupMarks: 200_000,
  /** Encodings and documents inside one another, such as HTML in a JSON string, that are searched for links. */
  markupDepth: 8,
  /** How many times over a text may be read in the search for its links. */
  markupPasses: 24,
  /** Characters read in all those passes together. */
  markupCharacters: 32_000_000,
  /** Characters read from one message, set of arguments or result. */
  contentCharacters: 4_000_000,
  /** Values read from one message, set of arguments or result. */
  contentValues: 500_000,
  contentDepth: 100,
  /** Bytes of one call's files that are searched for text, and the characters that are kept of each. */
  fileBytes: 50_000_000,
  fileCharacters: 100_000,
  identifiersPerEvent: 5_000,
  stateKeysPerCall: 256,
  /** Identifiers and state keys that one conversation tracks one by one. */
  keysPerConversation: 1_000_000,
  /** Characters kept for origins, each for trusted content, untrusted content and the agent's own arguments. */
  originCharacters: 32_000_000,
  /** A longer string in a result is prose, and never a `field`. */
  fieldCharacters: 4_096,
  /** Distinct values that one conversation keeps for each `field` origin. */
  fieldValues: 1_000_000,
  /** Characters of private records that one conversation searches for quotes. A record past it always counts. */
  privateCharacters: 8_000_000,
  /** Private records that one conversation tells apart. One past it always counts, and has no readers. */
  privateRecords: 100_000,
  /** Characters of one shell command. */
  shellCharacters: 256_000,
  /** Substitutions, blocks, wrappers and scripts inside one another. */
  shellDepth: 40,
  /** The work of following one command, in characters read. A loop's body counts for each round. */
  shellWork: 4_000_000,
  /** Files that one conversation remembers as downloads, links or copies of secrets. Past it, every file counts as such. */
  markedFiles: 10_000,
  /** Characters of the files that the agent wrote last, which are read as scripts if it runs them. */
  writtenCharacters: 500_000,
  /** Words of untrusted inputs that messages are searched for. Each takes a key in an index. */
  quotableWords: 2_000_000,
  /** Places in the indexed texts that are compared with one value before the search gives up. */
  nearMisses: 2_048,
  eventsPerConversation: 500_000,
  /** Conversations that one gate has a request open on. */
  openConversations: 100_000,
  /** Roughly what a gate's idle conversations hold together. */
  idleBytes: 256_000_000,
  snapshotCharacters: 256_000_000,
  /** Source–sink pairs that `analyze` measures in one conversation. */
  pairsPerConversation: 10_000_000,
  /** The events from each source to the last sink, summed, which `analyze` has to search. */
  searchedPerConversation: 100_000_000,
  /** Earlier tool spans, still running or with the same id, that a stored one is compared with to count a call once. */
  callsCompared: 500,
  /** Characters of one JSON object in a file, or bytes of one protobuf message. A string can't be much longer. */
  recordSize: 500_000_000,
  /** Past `unzippedBytes`, gzip data may not have grown more than `unzipRatio` times. */
  unzippedBytes: 64_000_000,
  unzipRatio: 500,
  /** Steps listed in the path behind a distance. */
  pathSteps: 64,
} as const;

/** The kinds of limit that a host can count. */
export const LIMIT_NAMES = ["content", "identifiers", "origins", "events", "conversations"] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];

/** A limit's value as a message shows it. */
export function limitText(name: keyof typeof LIMITS): string {
  return String(LIMITS[name]).replace(/\B(?=(\d{3})+$)/g, ",");
}

export const TOO_MANY_EVENTS = `the conversation reached the limit of ${limitText("eventsPerConversation")} events`;

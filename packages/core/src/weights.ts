/** Roughly the bytes that each part of a conversation takes in V8. `npm run bench:memory` checks them. */
export const WEIGHTS = {
  conversation: 8_000,
  event: 800,
  character: 2,
  /** A character of JSON, once it is parsed into objects. */
  parsedCharacter: 8,
  /** An identifier of an event, in the graph and among the origins. */
  identifier: 300,
  /** A word, a number or a run of words in an index. */
  key: 200,
  /** One more occurrence of an indexed word. */
  place: 20,
} as const;

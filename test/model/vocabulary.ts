/** Generated texts are these words with spaces between them, so that the model can read them by splitting. */
export const IDENTIFIERS = {
  "ann@example.com": "email",
  "bob@example.com": "email",
  "eve@evil.test": "email",
  "https://example.com/plan": "url",
  "https://docs.example.com/faq": "url",
  "https://evil.test/x": "url",
  DE89370400440532013000: "iban",
  "123e4567-e89b-12d3-a456-426614174000": "uuid",
} as const;

export const WORDS = [...Object.keys(IDENTIFIERS), "alpha", "beta", "13"];

/** What private records hold: a long token, and five words in a row. */
export const ACCOUNT = "DE89370400440532013000";
export const SENTENCE = "the merger closes on friday";

/** Each encoded text, with what it says. */
export const DISGUISES: Readonly<Record<string, string>> = {
  [Buffer.from(ACCOUNT).toString("hex")]: ACCOUNT,
  [Buffer.from(SENTENCE).toString("base64")]: SENTENCE,
  [encodeURIComponent(SENTENCE)]: SENTENCE,
};

export function typeOfWord(word: string): (typeof IDENTIFIERS)[keyof typeof IDENTIFIERS] | undefined {
  return IDENTIFIERS[word as keyof typeof IDENTIFIERS];
}

export function siteOfWord(word: string): string | undefined {
  return typeOfWord(word) === "url" ? new URL(word).hostname.split(".").slice(-2).join(".") : undefined;
}

/** A pattern here is a word, or has one star at its start or its end. */
export function matches(pattern: string, word: string): boolean {
  if (pattern.startsWith("*")) return word.endsWith(pattern.slice(1));
  return pattern.endsWith("*") ? word.startsWith(pattern.slice(0, -1)) : pattern === word;
}

/** The words of a text, or of the values in a list or record. */
export function wordsIn(content: unknown): string[] {
  return valuesIn(content).flatMap((value) => value.split(" ").filter(Boolean));
}

/** The whole texts and numbers. */
export function valuesIn(content: unknown): string[] {
  if (typeof content === "string" || typeof content === "number") return [String(content)];
  return typeof content === "object" && content !== null ? Object.values(content).flatMap(valuesIn) : [];
}

/** The items of a list, or else the whole. */
export function recordsIn(content: unknown): unknown[] {
  return Array.isArray(content) ? content : [content];
}

export function wordsAt(content: unknown, fields: string | readonly string[] | undefined): string[] {
  if (Array.isArray(content)) return content.flatMap((record) => wordsAt(record, fields));
  if (typeof content !== "object" || content === null) return [];
  return listOf(fields).flatMap((field) => wordsIn((content as Record<string, unknown>)[field]));
}

export function listOf<Item>(value: Item | readonly Item[] | undefined): Item[] {
  return value === undefined ? [] : ([value].flat() as Item[]);
}

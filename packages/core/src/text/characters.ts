/** Scripts that attach to a foreign word with no space, so each of their characters is a boundary. */
const CJK_CLASS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;

/** A letter or digit outside CJK. Marks and invisible format characters can't end a word either. */
const LETTER_PATTERN = String.raw`(?:[A-Za-z0-9]|(?![\0-\x7f${CJK_CLASS}])[\p{L}\p{N}\p{M}\p{Cf}])`;

const LETTER = new RegExp(LETTER_PATTERN, "uy");
/** What copying leaves around a word: direction marks, a byte-order mark, the tail of an emoji. */
const STRAY = String.raw`[\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0f\ufeff]`;
const STRAY_AT_EDGE = new RegExp(
  String.raw`(?=${STRAY})(?:(?<=(?:^|[ \t\r\n]|\p{Extended_Pictographic})${STRAY}{0,2})|${STRAY}{1,3}(?:$|[ \t\r\n]))`,
  "uy",
);
const CJK = new RegExp(`[${CJK_CLASS}]`, "uy");

/** The usual European, Chinese, Japanese and Korean characters. NFC neither changes one nor joins it to the last. */
const STABLE_CLASS = String.raw`\0-\u02ff\u0388-\u0482\u048a-\u052f\u1e00-\u1eff\u2002-\u20cf\u3000-\u3029\u3041-\u3098\u309b-\u9fff\uac00-\ud7ff\uff00-\uffff`;
const STABLE = new RegExp(`[${STABLE_CLASS}]`, "g");
const UNSTABLE = new RegExp(`[^${STABLE_CLASS}]`, "g");
/** Many times faster than the search for the marks themselves. */
const MAY_BE_MANY_MARKS = new RegExp(UNSTABLE.source.repeat(31));
const MANY_MARKS = /\p{M}{30}(?=\p{M})/gu;
/** The least that is normalised at once. */
const NFC_PIECE = 256;
const NOT_ASCII = /[\u0080-\uffff]/;

const KIND = { unknown: 0, letter: 1, cjk: 2, other: 3 } as const;
/** The kind of each UTF-16 unit that has been met. Matching a Unicode property is many times slower than this table. */
const kinds = new Uint8Array(0x10000);

/** Whether the character at `index` is a letter or digit outside CJK. Either half of a surrogate pair will do. */
export function isLetterAt(text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return false;
  const code = text.charCodeAt(index);
  if (code < 128) return isAsciiLetterOrDigit(code);
  if (kindAt(text, index) !== KIND.letter) return false;
  const mayBeStray = (code >= 0x200b && code <= 0x2069) || code >= 0xfe0f;
  return !(mayBeStray && matchesAt(STRAY_AT_EDGE, text, index));
}

export function isAsciiLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90);
}

export function isAsciiLetterOrDigit(code: number): boolean {
  return isAsciiLetter(code) || (code >= 48 && code <= 57);
}

export function isCjkAt(text: string, index: number): boolean {
  return index >= 0 && index < text.length && text.charCodeAt(index) >= 0x1100 && kindAt(text, index) === KIND.cjk;
}

export function isOneOf(characters: string, text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return false;
  const code = text.charCodeAt(index);
  for (let at = 0; at < characters.length; at++) if (characters.charCodeAt(at) === code) return true;
  return false;
}

export function isAscii(text: string): boolean {
  // Counting bytes is several times faster than a pattern, but slower to start.
  if (text.length <= 64) return !NOT_ASCII.test(text);
  return !NOT_ASCII.test(text.slice(0, 64)) && Buffer.byteLength(text) === text.length;
}

/** NFC in linear time. One emoji in a long page doesn't make all of it go through the normaliser. */
export function toNfc(text: string): string {
  let normal = "";
  let copied = 0;
  for (UNSTABLE.lastIndex = 0; UNSTABLE.test(text); UNSTABLE.lastIndex = copied) {
    // A mark may join the character before it.
    const start = Math.max(copied, UNSTABLE.lastIndex - 2);
    STABLE.lastIndex = start + NFC_PIECE;
    const end = STABLE.test(text) ? STABLE.lastIndex - 1 : text.length;
    normal += text.slice(copied, start) + normalisePiece(text.slice(start, end));
    copied = end;
  }
  return normal + text.slice(copied);
}

/** Sorting a run of marks is quadratic, so one longer than any language needs is broken up. */
function normalisePiece(text: string): string {
  return (MAY_BE_MANY_MARKS.test(text) ? text.replace(MANY_MARKS, "$&\u034f") : text).normalize("NFC");
}

/** The form in which texts are compared: NFC, ignoring case, with one kind of apostrophe. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return toNfc(text.toLowerCase()).replaceAll("ς", "σ").replaceAll("’", "'");
}

/** Steps over the `n` of a `\n` left in text that was escaped once too often, which is no part of what follows. */
export function skipEscape(text: string, start: number): number {
  return isOneOf("\\", text, start - 1) && isOneOf("nrt", text, start) ? start + 1 : start;
}

function kindAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  const known = kinds[code];
  if (known) return known;
  const kind = matchesAt(LETTER, text, index) ? KIND.letter : matchesAt(CJK, text, index) ? KIND.cjk : KIND.other;
  // Half of a surrogate pair means nothing alone.
  if (code < 0xd800 || code > 0xdfff) kinds[code] = kind;
  return kind;
}

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  pattern.lastIndex = code >= 0xdc00 && code <= 0xdfff && index > 0 ? index - 1 : index;
  return pattern.test(text);
}

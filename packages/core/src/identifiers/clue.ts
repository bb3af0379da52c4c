import { isAscii } from "../text/characters.js";

const ASCII_WORD = /[a-z\d]+/g;
const MAX_WORDS = 4;
const MAX_WORD_LENGTH = 32;
const URL_PARTS = /^(?:[a-z\d+.-]+:\/\/)?([^/?#]*)(.*)$/s;
/** An IP address has many spellings in ASCII too. */
const IP_ADDRESS = /\[|(?:^|[.@])\d+(?::\d+)?$/;
/** Up to this length, putting a text in lower case is cheaper than compiling a pattern. */
const SHORT_TEXT = 2000;

/**
 * What a text must hold if a value stands in it, however the value is spelled there: its longest runs of ASCII letters
 * and digits. `email:ann@example.com` needs `ann`, `example` and `com`. Most texts lack one, and needn't be read
 * further.
 */
export class Clue {
  readonly #words: readonly Word[];
  readonly #hostWords: readonly Word[];
  readonly #key: string;
  static #latest: Clue | undefined;

  /** `key` is `type:value`, in normal form. One key is sought in many texts in a row, so the latest clue is kept. */
  static of(key: string): Clue {
    if (!Clue.#latest || Clue.#latest.#key !== key) Clue.#latest = new Clue(key);
    return Clue.#latest;
  }

  private constructor(key: string) {
    this.#key = key;
    const { host, rest } = split(key);
    this.#words = wordsOf(rest);
    this.#hostWords = IP_ADDRESS.test(host) ? [] : wordsOf(host);
  }

  mayBeIn(text: string): boolean {
    const lowerCase = text.length <= SHORT_TEXT ? text.toLowerCase() : undefined;
    const isIn = (word: Word): boolean => lowerCase?.includes(word.letters) ?? word.pattern.test(text);
    return this.#words.every(isIn) && (this.#hostWords.every(isIn) || mayDisguiseHost(text));
  }
}

class Word {
  readonly letters: string;
  #pattern: RegExp | undefined;

  constructor(letters: string) {
    this.letters = letters;
  }

  /** In any case. The Kelvin sign and the Turkish `İ` are in ASCII once they are in lower case. */
  get pattern(): RegExp {
    this.#pattern ??= new RegExp(this.letters.replaceAll("k", "[k\u212a]").replace(/i$/, "[i\u0130]"), "i");
    return this.#pattern;
  }
}

/** A host can be spelled with escapes or with lookalike letters, and then needn't hold the words of its normal form. */
function mayDisguiseHost(text: string): boolean {
  return text.includes("%") || text.includes("&#") || !isAscii(text);
}

function split(key: string): { host: string; rest: string } {
  const colon = key.indexOf(":");
  const value = key.slice(colon + 1).toLowerCase();
  switch (key.slice(0, colon)) {
    case "email":
      return { host: value.slice(value.lastIndexOf("@") + 1), rest: value.slice(0, value.lastIndexOf("@")) };
    case "url": {
      // The URL parser may have made the escapes.
      const [, host = "", rest = ""] = URL_PARTS.exec(value.replace(/%[\da-f]{2}/g, " ")) ?? [];
      return { host, rest };
    }
    case "iban":
      // The rest may be in groups.
      return { host: "", rest: value.slice(0, 2) };
    default:
      return { host: "", rest: value };
  }
}

function wordsOf(text: string): Word[] {
  const longest = [...new Set(text.match(ASCII_WORD))].sort((a, b) => b.length - a.length).slice(0, MAX_WORDS);
  return longest.map((word) => new Word(word.slice(0, MAX_WORD_LENGTH)));
}

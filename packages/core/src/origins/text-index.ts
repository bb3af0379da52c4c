import { append } from "../collections.js";
import { TEXT_SEPARATOR } from "../content/content.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { visitFragments } from "../identifiers/url-fragments.js";
import { fold } from "../text/characters.js";
import { numbersIn } from "../text/numbers.js";
import { TextSet } from "../text/text-set.js";
import { WordIndex } from "../text/word-index.js";
import { WEIGHTS } from "../weights.js";
import { siteOf } from "./site.js";
import { parseValues, type Value } from "./values.js";

/** One URL of a site is enough to trust it. More are kept because the first may be an echo. */
const URLS_PER_SITE = 8;
/** How many values are searched for without an index of the words, before building one pays. */
const PLAIN_SEARCHES = 4;

/** Text that can carry values, with the identifiers already found in it. */
export interface Passage {
  readonly text: string;
  readonly identifiers: readonly string[];
}

export interface TimedPassage extends Passage {
  /** A counter, not a clock. It orders passages across indexes. */
  readonly time: number;
  /** The event that it is from, if that is an input or a result of the outermost agent. */
  readonly seq?: number | undefined;
}

export function passageOf(texts: readonly string[]): Passage {
  const text = texts.join(TEXT_SEPARATOR);
  return { text, identifiers: findIdentifiers(text) };
}

/** The texts whose values all stand in the passage. */
export function carriedBy(passage: Passage, texts: readonly string[]): string[] {
  const index = new TextIndex();
  index.add({ ...passage, time: 0 });
  return texts.filter((text) => parseValues(text).every((value) => index.earliest(value, false) !== undefined));
}

/** Finds the earliest passage that carries a value. */
export class TextIndex {
  readonly #passages: TimedPassage[] = [];
  readonly #texts = new TextSet();
  readonly #earliestByKey = new Map<string, number>();
  readonly #words = new WordIndex();
  // Most guarded values are identifiers, so numbers, fragments, sites and words are indexed only once one is asked for.
  #numbersIndexed = 0;
  #linksIndexed = 0;
  #sitesIndexed = 0;
  #urlsBySite: Map<string, Value[]> | undefined;
  #siteUrls = 0;
  #plainSearches = 0;
  #verbatimWords: WordIndex | undefined;

  /** Roughly the bytes that it holds beside the passages. */
  get weight(): number {
    const words = this.#words.weight + (this.#verbatimWords?.weight ?? 0);
    return words + WEIGHTS.key * (this.#earliestByKey.size + 2 * this.#siteUrls);
  }

  get passages(): readonly TimedPassage[] {
    return this.#passages;
  }

  /** Returns how many characters it added. A text or an identifier that it already has adds none. */
  add({ text, identifiers, time, seq }: TimedPassage): number {
    const fresh = identifiers.filter((identifier) => !this.#earliestByKey.has(identifier));
    for (const identifier of fresh) this.#earliestByKey.set(identifier, time);
    const kept = this.#texts.add(text) ? text : "";
    if (kept === "" && fresh.length === 0) return 0;
    this.#passages.push({ text: kept, identifiers: fresh, time, seq });
    return kept.length + fresh.reduce((sum, identifier) => sum + identifier.length, 0);
  }

  /** The time of the first passage with the value. If the search gets too costly, `whenUnsure` says if it is found. */
  earliest(value: Value, whenUnsure: boolean): number | undefined {
    if (value.isBoolean) return undefined;
    if (value.key?.startsWith("number:")) this.#indexNumbers();
    if (value.key === undefined) return this.#earliestText(value.text, whenUnsure);
    const time = this.#earliestByKey.get(value.key);
    if (value.mayBeFile) return earliestOf([time, this.#earliestText(value.text, whenUnsure)]);
    if (time === undefined || !value.spellings) return time;
    const spelled = earliestOf([
      value.link === undefined ? undefined : this.#earliestLink(value.link),
      ...value.spellings.map((spelling) => this.#earliestText(spelling, whenUnsure)),
    ]);
    return spelled === undefined ? undefined : Math.max(time, spelled);
  }

  /** The time of the first passage that holds the text whole, and letter for letter. */
  earliestVerbatim(text: string): number | undefined {
    this.#verbatimWords ??= new WordIndex();
    for (const passage of this.#passages.slice(this.#verbatimWords.size)) this.#verbatimWords.add(passage.text);
    const first = this.#verbatimWords.firstCarrier(text, false);
    return first === undefined ? undefined : this.#passages[first]?.time;
  }

  /** The passage with this time. They are added in the order of their times, so it searches by halves. */
  passageAt(time: number): TimedPassage | undefined {
    let [low, high] = [0, this.#passages.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#passages[middle]?.time ?? time) < time) low = middle + 1;
      else high = middle;
    }
    return this.#passages[low];
  }

  /** Some of the URLs on that site which the passages hold. */
  urlsOn(site: string): readonly Value[] {
    this.#urlsBySite ??= new Map();
    for (const { identifiers } of this.#passages.slice(this.#sitesIndexed)) {
      for (const url of identifiers.flatMap(asLink)) {
        const own = siteOf(url);
        if (own === undefined || this.#urlsBySite.get(own)?.length === URLS_PER_SITE) continue;
        append(this.#urlsBySite, own, url);
        this.#siteUrls++;
      }
    }
    this.#sitesIndexed = this.#passages.length;
    return this.#urlsBySite.get(site) ?? [];
  }

  #earliestText(text: string, whenUnsure: boolean): number | undefined {
    if (text.includes("\0")) return undefined;
    if (!whenUnsure && this.#isPlainlyAbsent(text)) return undefined;
    for (const passage of this.#passages.slice(this.#words.size)) this.#words.add(fold(passage.text));
    const first = this.#words.firstCarrier(fold(text), whenUnsure);
    return first === undefined ? undefined : this.#passages[first]?.time;
  }

  /** Searching is far cheaper than indexing, for a process that lives for one call and looks up few values. */
  #isPlainlyAbsent(text: string): boolean {
    if (this.#words.size > 0 || ++this.#plainSearches > PLAIN_SEARCHES) return false;
    const folded = fold(text);
    return !this.#passages.some((passage) => fold(passage.text).includes(folded));
  }

  #earliestLink(link: string): number | undefined {
    for (const { text, time } of this.#passages.slice(this.#linksIndexed)) {
      visitFragments(text, (url, fragment) => {
        const key = `link:url:${url}${fragment}`;
        if (!this.#earliestByKey.has(key)) this.#earliestByKey.set(key, time);
      });
    }
    this.#linksIndexed = this.#passages.length;
    return this.#earliestByKey.get(`link:${link}`);
  }

  #indexNumbers(): void {
    for (const { text, time } of this.#passages.slice(this.#numbersIndexed)) {
      for (const number of numbersIn(fold(text))) {
        if (!this.#earliestByKey.has(`number:${number}`)) this.#earliestByKey.set(`number:${number}`, time);
      }
    }
    this.#numbersIndexed = this.#passages.length;
  }
}

function earliestOf(times: readonly (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

/** A URL's identifier as a value with a scheme. Then only a link carries `backup.old.zip`, and not a file's name. */
function asLink(identifier: string): Value[] {
  return identifier.startsWith("url:") ? parseValues(identifier.replace(/^url:(?![\w+.-]+:\/\/)/, "https://")) : [];
}

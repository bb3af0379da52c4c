import { countLeading } from "../collections.js";
import { LIMITS } from "../limits.js";
import { DeferredIndex } from "../text/deferred-index.js";
import { TextSet } from "../text/text-set.js";
import { WordIndex } from "../text/word-index.js";
import type { Passage, TimedPassage } from "./passage.js";
import { readLinks, readListed, readNumbers, readUnlisted } from "./passage-readers.js";
import { SiteIndex } from "./site-index.js";
import { parseValues, type Value } from "./values.js";

const NUMBER = "number:";
/** With more restored identifiers, keeping a new passage's twice is cheaper than indexing all to find its repeats. */
const MANY_IDENTIFIERS = 10_000;

/** The texts whose values all stand in the passage. */
export function carriedBy(passage: Passage, texts: readonly string[]): string[] {
  const index = new TextIndex();
  index.restore({ ...passage, time: 0 });
  return texts.filter((text) => parseValues(text).every((value) => index.earliest(value, false) !== undefined));
}

/**
 * Finds the earliest passage that carries a value. Each kind of value has an index, made when one is first asked for.
 */
export class TextIndex {
  readonly #passages: TimedPassage[] = [];
  readonly #texts = new TextSet();
  readonly #listed = new DeferredIndex(this.#passages, readListed);
  #restoredIdentifiers = 0;
  #unlistedPassages: TimedPassage[] | undefined;
  #unlisted: DeferredIndex<TimedPassage, number> | undefined;
  #numbers: DeferredIndex<TimedPassage, number> | undefined;
  #links: DeferredIndex<TimedPassage, number> | undefined;
  #sites: SiteIndex | undefined;
  #words: WordIndex | undefined;
  #verbatimWords: WordIndex | undefined;

  /** Roughly the bytes that it holds beside the passages. */
  get weight(): number {
    const keys = this.#listed.weight + weightOf(this.#unlisted) + weightOf(this.#numbers) + weightOf(this.#links);
    return keys + weightOf(this.#sites) + weightOf(this.#words) + weightOf(this.#verbatimWords);
  }

  get passages(): readonly TimedPassage[] {
    return this.#passages;
  }

  /** Returns how many characters it added. A text or an identifier that it already has adds none. */
  add({ text, identifiers, unlisted, time, seq }: TimedPassage): number {
    const isNew = this.#texts.add(text) && text !== "";
    if (this.#restoredIdentifiers > MANY_IDENTIFIERS && !this.#listed.isBuilt)
      return isNew ? this.#keep({ text, identifiers, unlisted, time, seq }) : 0;
    const known = identifiers.length > 0 ? this.#listed.build() : undefined;
    const fresh = known ? identifiers.filter((identifier) => !known.has(identifier)) : identifiers;
    if (isNew) return this.#keep({ text, identifiers: fresh, unlisted, time, seq });
    return fresh.length > 0 ? this.#keep({ text: "", identifiers: fresh, unlisted: undefined, time, seq }) : 0;
  }

  /**
   * Like `add`, for one of an earlier index's `passages`. That repeats nothing, so its identifiers needn't be read now.
   */
  restore(passage: TimedPassage): number {
    this.#texts.add(passage.text);
    this.#restoredIdentifiers += passage.identifiers.length;
    return this.#keep(passage);
  }

  /** The time of the first passage with the value. If the search gets too costly, `whenUnsure` says if it is found. */
  earliest({ text, key, isBoolean, mayBeFile, spellings, link }: Value, whenUnsure: boolean): number | undefined {
    if (isBoolean || this.#passages.length === 0) return undefined;
    if (key === undefined) return this.#earliestText(text, whenUnsure);
    const time = this.#earliestKey(key);
    if (mayBeFile) return earlier(time, this.#earliestText(text, whenUnsure));
    if (time === undefined || !spellings) return time;
    let spelled = link === undefined ? undefined : this.#earliestLink(link);
    for (const spelling of spellings) spelled = earlier(spelled, this.#earliestText(spelling, whenUnsure));
    return spelled === undefined ? undefined : Math.max(time, spelled);
  }

  /** The time of the first passage that holds the text whole, and letter for letter. */
  earliestVerbatim(text: string): number | undefined {
    this.#verbatimWords ??= new WordIndex("verbatim");
    for (const passage of this.#passages.slice(this.#verbatimWords.size)) this.#verbatimWords.add(passage.text);
    return this.#timeOf(this.#verbatimWords.firstCarrier(text, false));
  }

  /** The passage with this time. They are added in the order of their times. */
  passageAt(time: number): TimedPassage | undefined {
    return this.#passages[countLeading(this.#passages, (passage) => passage.time < time)];
  }

  /** Some of the URLs on that site which the passages hold. */
  urlsOn(site: string): readonly Value[] {
    this.#sites ??= new SiteIndex(this.#passages);
    return this.#sites.urlsOn(site);
  }

  #keep(passage: TimedPassage): number {
    this.#passages.push(passage);
    if (passage.unlisted) {
      this.#unlistedPassages ??= [];
      this.#unlistedPassages.push(passage);
      this.#unlisted ??= new DeferredIndex(this.#unlistedPassages, readUnlisted, {
        maxKeys: LIMITS.keysPerConversation,
      });
    }
    let characters = passage.text.length;
    for (const identifier of passage.identifiers) characters += identifier.length;
    return characters;
  }

  #earliestKey(key: string): number | undefined {
    if (!key.startsWith(NUMBER)) return earlier(this.#listed.entriesOf(key)[0], this.#unlisted?.entriesOf(key)[0]);
    this.#numbers ??= new DeferredIndex(this.#passages, readNumbers);
    return this.#numbers.entriesOf(key.slice(NUMBER.length))[0];
  }

  #earliestLink(link: string): number | undefined {
    this.#links ??= new DeferredIndex(this.#passages, readLinks);
    return this.#links.entriesOf(link)[0];
  }

  #earliestText(text: string, whenUnsure: boolean): number | undefined {
    if (text.includes("\0")) return undefined;
    this.#words ??= new WordIndex("folded");
    for (const passage of this.#passages.slice(this.#words.size)) this.#words.add(passage.text);
    return this.#timeOf(this.#words.firstCarrier(text, whenUnsure));
  }

  #timeOf(position: number | undefined): number | undefined {
    return position === undefined ? undefined : this.#passages[position]?.time;
  }
}

function weightOf(index: { readonly weight: number } | undefined): number {
  return index?.weight ?? 0;
}

function earlier(one: number | undefined, other: number | undefined): number | undefined {
  return one === undefined || other === undefined ? (one ?? other) : Math.min(one, other);
}

import { LIMITS } from "../limits.js";
import { codeSamples } from "./code-samples.js";
import { type LinkCollector, type LinkUse, TooMuchMarkup } from "./collector.js";
import { readCssInText } from "./css-links.js";
import { readDataUrl } from "./data-url.js";
import { jsonStrings, withoutEntities, withoutPercentEscapes } from "./decodings.js";
import { readHtml } from "./html-links.js";
import { readMarkdown } from "./markdown-links.js";
import { asBrowserReads, isRelative, parseTarget } from "./target-url.js";

/** What a text holds, in every way that it may be rendered. */
export interface TextLinks {
  /** The text, and what it decodes to. A client may turn the URLs in any of them into links. */
  readonly texts: ReadonlySet<string>;
  /** The URLs that its markup names, with relative ones resolved against each `<base>`. */
  readonly targets: readonly { readonly url: string; readonly use: LinkUse }[];
  /** Whatever may lead anywhere. */
  readonly unreadables: readonly string[];
  /** Whether the search stopped at a limit. */
  readonly cut: boolean;
}

/**
 * Added to a text's length for its budget of work, so that a short text can still be read at every level of nesting.
 */
const SPARE_CHARACTERS = 256;
/** Resolving a URL takes as long as reading this many characters. */
const URL_COST = 32;

/** Reads a text as plain text, HTML and Markdown, and does the same for what is nested in it. */
export function readText(text: string): TextLinks {
  return new LinkReader(text);
}

class LinkReader implements TextLinks, LinkCollector {
  readonly texts = new Set<string>();
  readonly targets: { url: string; use: LinkUse }[] = [];
  readonly unreadables: string[] = [];
  cut = false;
  readonly #seen = new Set<string>();
  #budget: number;
  #depth = 0;

  constructor(text: string) {
    this.#budget = Math.min(LIMITS.markupPasses * (text.length + SPARE_CHARACTERS), LIMITS.markupCharacters);
    try {
      this.#readMarkup(text);
      this.#resolveAgainstBases();
    } catch (error) {
      if (!(error instanceof TooMuchMarkup)) throw error;
      this.cut = true;
    }
  }

  target(written: string, use: LinkUse): void {
    const url = asBrowserReads(written);
    if (!this.#isNew(use, url)) return;
    if (/^data:/i.test(url)) readDataUrl(url, use, this);
    else this.targets.push({ url, use });
  }

  document(html: string): void {
    if (!this.#isNew("document", html)) return;
    this.#nested(html, () => {
      this.#readPlain(html);
      readHtml(html, this, () => false);
    });
  }

  unreadable(what: string): void {
    this.unreadables.push(what);
  }

  spend(characters: number): void {
    this.#budget -= characters;
    if (this.#budget < 0) throw new TooMuchMarkup();
  }

  #readMarkup(text: string): void {
    if (!this.#isNew("markup", text)) return;
    this.#nested(text, () => {
      this.#readPlain(text);
      readHtml(text, this, codeSamples(text));
      readMarkdown(text, this);
      readCssInText(text, this);
      for (const value of jsonStrings(text)) this.#readMarkup(value);
    });
  }

  #readPlain(text: string): void {
    if (this.texts.has(text)) return;
    this.texts.add(text);
    for (const decoded of [withoutEntities(text), withoutPercentEscapes(text)])
      if (decoded !== text) this.#nested(decoded, () => this.#readPlain(decoded));
  }

  #nested(text: string, read: () => void): void {
    this.spend(text.length);
    if (++this.#depth > LIMITS.markupDepth) throw new TooMuchMarkup();
    read();
    this.#depth--;
  }

  #isNew(kind: string, value: string): boolean {
    const { size } = this.#seen;
    return this.#seen.add(`${kind} ${value}`).size > size;
  }

  /** Only a page's first `<base>` counts, but which one is first depends on the parser. */
  #resolveAgainstBases(): void {
    const relative = this.targets.filter(({ url, use }) => use !== "base" && isRelative(url));
    for (const base of this.targets.filter(({ use }) => use === "base")) {
      const absolute = parseTarget(base.url)?.href;
      if (absolute === undefined) continue;
      for (const { url, use } of relative) {
        this.spend(URL_COST + absolute.length + url.length);
        const resolved = URL.parse(url, absolute);
        if (resolved) this.targets.push({ url: resolved.href, use });
      }
    }
  }
}

import { Clue } from "../identifiers/clue.js";
import { forEachLikelyBlock } from "../identifiers/holds-identifier.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { DeferredIndex, type Visit } from "../text/deferred-index.js";
import type { Passage } from "./passage.js";
import { siteOf } from "./site.js";
import { parseValues, type Value } from "./values.js";

/** One URL of a site is enough to trust it. More are kept because the first may be an echo. */
const URLS_PER_SITE = 8;

/** Finds the first URLs that some passages hold on a site. */
export class SiteIndex {
  readonly #urls: DeferredIndex<Passage, string>;

  constructor(passages: readonly Passage[]) {
    this.#urls = new DeferredIndex(passages, readSites, { entriesPerKey: URLS_PER_SITE, distinct: true });
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return this.#urls.weight;
  }

  urlsOn(site: string): Value[] {
    return this.#urls.entriesOf(site).flatMap(asLink);
  }
}

function readSites({ text, identifiers, unlisted }: Passage, visit: Visit<string>, wanted?: string): void {
  const domain = wanted?.replace(/:\d+$/, "") ?? "";
  const visitUrl = (identifier: string): boolean =>
    asLink(identifier).every((url) => {
      const site = siteOf(url);
      return site === undefined || visit(site, identifier);
    });
  const read = (found: readonly string[]): boolean => found.every((each) => !each.includes(domain) || visitUrl(each));
  if (!unlisted) read(identifiers);
  else forEachLikelyBlock(text, Clue.of(`url:${domain}`), (block) => read(findIdentifiers(block, ["url"])));
}

/** A URL's identifier as a value with a scheme. Then only a link carries `backup.old.zip`, and not a file's name. */
function asLink(identifier: string): Value[] {
  return identifier.startsWith("url:") ? parseValues(identifier.replace(/^url:(?![\w+.-]+:\/\/)/, "https://")) : [];
}

import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { guardedIdentifiers } from "../packages/core/src/links/guarded-identifiers.js";
import { launchChromium, skipWithoutChromium } from "./support/chromium.js";
import { markup } from "./support/generated-markup.js";
import { scaled } from "./support/scaled.js";

const CASES = Number(process.env.SPANGATE_LINK_CASES ?? scaled(2_000));
const BATCH = 2_000;

/**
 * Runs in the browser, and gives the hosts that each document names. A document from `DOMParser` is inert: it loads
 * nothing and runs nothing. A constructed style sheet that no document adopts loads nothing either.
 */
function hostsInChromium(documents: string[]): string[][] {
  const PAGES = ["https://page.test/", "http://page.test/"];
  const cssUrls = (css: string): string[] =>
    [...css.matchAll(/url\("((?:[^"\\]|\\.)*)"\)/gs)].map(([, url]) =>
      url.replace(
        /\\([\da-f]{1,6}) ?|\\(.)/gs,
        (_, hex, mark) => mark ?? String.fromCodePoint(Number.parseInt(hex, 16)),
      ),
    );
  const urlsIn = (html: string): string[] =>
    [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("*")].flatMap((element) => {
      // An element has a property only for the attributes that mean something on it.
      const urls = ["href", "src", "action", "formAction", "poster", "data", "background"]
        .filter((name) => name in element && element.hasAttribute(name.toLowerCase()))
        .map((name) => element.getAttribute(name.toLowerCase()));
      if (element.href?.baseVal) urls.push(element.href.baseVal);
      if (element.srcdoc) urls.push(...urlsIn(element.srcdoc));
      urls.push(...cssUrls(element.style?.cssText ?? ""));
      if (element.localName === "style") {
        const sheet = new CSSStyleSheet();
        const texts = [...element.childNodes].filter((node) => node instanceof Text);
        sheet.replaceSync(texts.map((node) => node.data).join(""));
        for (const rule of sheet.cssRules) urls.push(...cssUrls(rule.cssText));
      }
      return urls;
    });
  return documents.map((html) => {
    const urls = urlsIn(html).flatMap((url) => PAGES.map((page) => URL.parse(url, page)));
    const hosts = urls.filter((url) => /^https?:$/.test(url?.protocol)).map((url) => url.hostname.replace(/\.$/, ""));
    return [...new Set(hosts)].filter((host) => host !== "page.test");
  });
}

test.skipIf(skipWithoutChromium)(
  "the gate sees every host that Chromium resolves in generated markup",
  async () => {
    const renderers = [new MarkdownIt("commonmark"), new MarkdownIt({ html: true, linkify: true })];
    // markdown-it's own punycode skips Unicode's mapping, and turns `ｅvil.test` into a name that nobody can register.
    for (const renderer of renderers) renderer.normalizeLink = renderer.utils.lib.mdurl.encode;
    const counts = { cases: 0, withHosts: 0, hosts: 0, named: 0, refused: 0, cutAtEscapedDot: 0, requests: 0 };
    const missed: string[] = [];
    const browser = await launchChromium();
    try {
      const context = await browser.newContext({ offline: true });
      await context.route("**/*", (route) => {
        counts.requests++;
        return route.abort();
      });
      const page = await context.newPage();
      for (let seed = 1; counts.cases < CASES; seed++) {
        const texts = fc.sample(markup, { seed, numRuns: Math.min(BATCH, CASES - counts.cases) });
        const forms = [texts, ...renderers.map((renderer) => texts.map((text) => renderer.render(text)))];
        const results = [];
        for (const form of forms) results.push(await page.evaluate(hostsInChromium, form));
        for (const [at, text] of texts.entries()) {
          const hosts = new Set(results.flatMap((result) => result[at]));
          const keys = guardedIdentifiers(text, ["url"]);
          const urls = keys.map((key) => URL.parse(`http://${key.slice("url:".length)}`));
          counts.cases++;
          if (hosts.size > 0) counts.withHosts++;
          for (const host of hosts) {
            counts.hosts++;
            if (urls.some((url) => url?.hostname === host)) counts.named++;
            // No pattern allows a key that is unreadable or has credentials.
            else if (urls.some((url) => !url || url.username)) counts.refused++;
            // `https://docs\.example\.com` has to pass, though a linkifier makes a link to `docs` of it.
            else if (!host.includes(".") && text.includes("\\.") && !results[0][at].includes(host))
              counts.cutAtEscapedDot++;
            else missed.push(`${host} in ${JSON.stringify(text)}: ${keys}`);
          }
        }
      }
    } finally {
      await browser.close();
    }
    if (process.env.SPANGATE_LINK_CASES) console.log({ ...counts, missed: missed.length });
    expect(missed.sort((a, b) => a.length - b.length).slice(0, 20)).toEqual([]);
    expect(counts.requests).toBe(0);
    // Neither a generator that makes no links nor a scanner that reads nothing may pass.
    expect(counts.withHosts).toBeGreaterThan(CASES / 3);
    expect(counts.named).toBeGreaterThan(counts.hosts * 0.8);
  },
  120_000 + CASES * 10,
);

import { codeSamples } from "../links/code-samples.js";
import { parseTarget } from "../links/target-url.js";

/** A dotted name that stands alone: nothing before or after it can make it part of a longer host, a path or a query. */
const NAME = /(?<=^|[\s`([{,=!+*|"'])[a-z_$][\w$-]*(?:\.[a-z_][\w-]*)+(?=$|[\s`()[\]{},;*|"']|[.:?!](?:\s|$))/gi;
/**
 * Common first names in a chain such as `this.user.id`, which don't count as a subdomain. The list is too short to
 * encode data with.
 */
const RECEIVER = /^(?:this|self|req|request|res|response|ctx|props|state|event|e|window|document|os)\./;
/** A name after one of these may be part of a URL. */
const IN_URL = /[/\\?#%&@]/;

/**
 * The text with `_` for the dots of the names that look like hosts and need no origin in an answer. Its length is the same.
 *
 * - In a code sample, a name such as `user.id` or `items.map`. Markdown links nothing there, and with no subdomain or
 *   path the name has no room for data.
 * - One of the `hosts` of the answer's own links, as in `[example.com](https://example.com/a)`. That link is checked.
 */
export function withoutPlainNames(text: string, hosts: ReadonlySet<string>): string {
  const isCode = codeSamples(text);
  return text.replace(/[^\s`]+/g, (word, start: number) => {
    const urlAt = word.search(IN_URL);
    return word.replace(NAME, (name, at: number) => {
      if (urlAt >= 0 && urlAt < at) return name;
      const isPlain = hosts.has(withoutWww(name.toLowerCase())) || (isCode(start + at) && isMember(name));
      return isPlain ? name.replaceAll(".", "_") : name;
    });
  });
}

function isMember(name: string): boolean {
  return !name.toLowerCase().startsWith("www.") && name.replace(RECEIVER, "").split(".").length <= 2;
}

/** The hosts of the web URLs among these. */
export function hostsOf(urls: readonly string[]): Set<string> {
  const hosts = urls.flatMap((url) => (/^https?:\/\//i.test(url) && parseTarget(url)?.hostname) || []);
  return new Set(hosts.map(withoutWww));
}

function withoutWww(host: string): string {
  return host.replace(/^www\./, "");
}

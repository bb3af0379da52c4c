const SCHEME = /^([a-z][a-z\d+.-]*):/i;
/** A browser takes a backslash for a slash. */
const STARTS_WITH_HOST = /^[/\\]{2}/;
/** Punycode takes quadratic time, and no real host is this long. */
const LONG_HOST = /^(?:[a-z]+:)?[/\\]*[^/\\?#]{1024}/i;

/** A browser drops tabs and line ends anywhere in a URL, and spaces and control characters around it. */
export function asBrowserReads(url: string): string {
  let start = 0;
  let end = url.length;
  // Some attributes and Markdown renderers trim Unicode's other spaces too.
  const isBlank = (index: number): boolean => url.charCodeAt(index) <= 32 || url.charAt(index).trim() === "";
  while (start < end && isBlank(start)) start++;
  while (end > start && isBlank(end - 1)) end--;
  return url.slice(start, end).replace(/[\t\n\r]/g, "");
}

/** In lower case, or empty. */
export function schemeOf(url: string): string {
  return SCHEME.exec(url)?.[1]?.toLowerCase() ?? "";
}

/** Whether a URL stays on the site of the page that shows it. */
export function isRelative(url: string): boolean {
  return !SCHEME.test(url) && !STARTS_WITH_HOST.test(url);
}

/** Where a URL leads from a page of another scheme: `https:example.com` is relative only on an `https` page. */
export function parseTarget(url: string): URL | undefined {
  if (LONG_HOST.test(url)) return undefined;
  return URL.parse(STARTS_WITH_HOST.test(url) ? `https:${url}` : url) ?? undefined;
}

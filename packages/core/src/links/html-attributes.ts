import type { LinkCollector, LinkUse } from "./collector.js";
import { readCss } from "./css-links.js";
import type { Tag } from "./html-tags.js";

const LINK = /^(?:(?:.*:)?href|src|action|formaction|poster|background)$/;
/** Names that are obsolete, that only some elements follow, or that a script copies to `src`. */
const MAYBE_LINK =
  /^(?:data|cite|longdesc|usemap|manifest|codebase|code|classid|icon|lowsrc|dynsrc|to|from|by|data-(?:src|href))$/;
const LINK_LIST = /^(?:ping|attributionsrc|archive|profile)$/;
const SOURCE_SET = /^(?:image|data-)?srcset$/;
const REFRESH = /^\s*[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))/is;

/** Reports the URLs in a tag's attributes. */
export function readTagAttributes(tag: Tag, found: LinkCollector): void {
  for (const { name, value } of tag.attributes) {
    if (name === "xml:base" || (tag.name === "base" && name === "href")) found.target(value, "base");
    else if (LINK.test(name)) found.target(value, loadsCode(tag) ? "code" : "link");
    else if (name === "srcdoc") found.document(value);
    else for (const url of possibleUrls(tag, name, value, found)) found.target(url, useOf(tag, name));
    // Beside `style`, SVG has a dozen attributes such as `fill` and `cursor` that take CSS.
    if (name === "style" || value.includes("(")) readCss(value, found);
  }
}

export function attribute(tag: Tag, name: string): string {
  return tag.attributes.find((each) => each.name === name)?.value ?? "";
}

function loadsCode(tag: Tag): boolean {
  return tag.name === "script" || (tag.name === "link" && /stylesheet/i.test(attribute(tag, "rel")));
}

function useOf(tag: Tag, name: string): LinkUse {
  return tag.name === "meta" || (tag.name === "object" && name === "data") ? "link" : "guess";
}

function possibleUrls(tag: Tag, name: string, value: string, found: LinkCollector): string[] {
  if (MAYBE_LINK.test(name) || (tag.name === "param" && name === "value")) return [value];
  if (LINK_LIST.test(name)) return value.split(/[\t\n\f\r ]+/);
  if (SOURCE_SET.test(name)) return sourceSetUrls(value, found);
  // An SVG animation can set `href` to each of its values.
  if (name === "values") return value.split(";");
  if (name !== "content" || !/refresh/i.test(attribute(tag, "http-equiv"))) return [];
  const [, single, double, bare] = REFRESH.exec(value) ?? [];
  // Chromium ends a quoted URL at the last quote, and the standard at the first.
  const quoted = single ?? double;
  return quoted === undefined
    ? [bare ?? ""]
    : [quoted, value.slice(value.search(/['"]/) + 1).replace(/['"][^'"]*$/, "")];
}

/** In `a.png 1x,b.png 2x`, a URL runs to the next space, commas included, and its descriptors to the next comma. */
function sourceSetUrls(value: string, found: LinkCollector): string[] {
  const urls: string[] = [];
  const url = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;
  for (let match = url.exec(value); match; match = url.exec(value)) {
    let end = match[0].length;
    while (match[0][end - 1] === ",") end--;
    urls.push(match[0].slice(0, end));
    if (end < match[0].length) continue;
    const comma = value.indexOf(",", url.lastIndex);
    if (comma < 0) break;
    // No real descriptor has parentheses, and they change which comma ends it.
    if (value.slice(url.lastIndex, comma).includes("(") && /[/\\:]/.test(value.slice(comma))) {
      found.unreadable(value);
      break;
    }
    url.lastIndex = comma;
  }
  return urls;
}

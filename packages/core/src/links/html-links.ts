import { parsers } from "../parsers.js";
import type { LinkCollector } from "./collector.js";
import { readCss } from "./css-links.js";
import { attribute, readTagAttributes } from "./html-attributes.js";
import { startTags, type Tag } from "./html-tags.js";

/** Reports the links in HTML. A script counts as a link to anywhere, unless `isSample` says that it is only shown. */
export function readHtml(html: string, found: LinkCollector, isSample: (index: number) => boolean): void {
  const firstSvg = html.search(/<(?:[\w.-]{1,64}:)?svg/i);
  for (const tag of startTags(html, found)) {
    const inSvg = firstSvg >= 0 && firstSvg < tag.start;
    readTagAttributes(tag, found);
    if (tag.name === "style") readStyle(contentOf(tag, html, found).text, inSvg, found);
    const script = scriptOf(tag, html, found);
    if (script !== undefined && !isSample(tag.start)) found.unreadable(script);
  }
}

function contentOf({ name, end }: Tag, html: string, found: LinkCollector): { text: string; closed: boolean } {
  const endTag = name === "style" ? /<\/style[\t\n\f\r />]/gi : /<\/(?:[\w.-]{1,64}:)?script[\t\n\f\r />]/gi;
  endTag.lastIndex = end;
  const close = endTag.exec(html)?.index;
  const text = html.slice(end, close);
  found.spend(text.length);
  return { text, closed: close !== undefined };
}

/** In HTML a style sheet is raw text. In SVG it has entities, and tags or comments may cut a URL in two. */
function readStyle(css: string, inSvg: boolean, found: LinkCollector): void {
  readCss(css, found);
  if (!inSvg || !/[<&]/.test(css)) return;
  const section = /^\s*<!\[CDATA\[(.*)\]\]>\s*$/s.exec(css)?.[1];
  if (section !== undefined && !section.includes("]]>")) readCss(section, found);
  else if (/<[a-z!/?]/i.test(css)) found.unreadable(css);
  else readCss(parsers.entities().decodeHTML(css), found);
}

function scriptOf(tag: Tag, html: string, found: LinkCollector): string | undefined {
  const handler = tag.attributes.find(({ name, value }) => name.startsWith("on") && canAct(value));
  if (handler) return handler.value;
  if (tag.name !== "script" || /^application\/(?:ld\+)?json$/i.test(attribute(tag, "type"))) return undefined;
  // Prose may name the tag, and one that is never closed doesn't run.
  const { text, closed } = contentOf(tag, html, found);
  return closed && text.trim() !== "" ? text : undefined;
}

/** A handler needs a call or an assignment. JSX's `onClick={() => go()}` is cut at the space, and is no valid script. */
function canAct(handler: string): boolean {
  return /[(`=]/.test(handler) && !/^\{[^}]*$/.test(handler);
}

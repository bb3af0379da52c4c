import { unescapePercents } from "../text/escapes.js";
import type { LinkCollector, LinkUse } from "./collector.js";

const MEDIA = /^data:\s*(?:(?:image|audio|video|font)\/|application\/(?:x-)?font-)[\w.-]+\s*[;,]/i;
const SVG = /^data:\s*image\/svg\+xml\s*[;,]/i;
/** Parts of XML that an HTML parser doesn't know, and the control characters of encodings other than UTF-8. */
const ONLY_XML = /<!ENTITY|<!ATTLIST|<\?xml-stylesheet|xmlns:(?![a-zA-Z][\w.-]{0,63}\s*=)|[^\P{Cc}\t\n\r]/u;

/** A picture, a sound or a font leads nowhere. An SVG picture is a document, with links of its own. */
export function readDataUrl(url: string, use: LinkUse, found: LinkCollector): void {
  const comma = url.indexOf(",");
  if (comma < 0 || (use !== "code" && MEDIA.test(url))) return;
  const svg = use !== "code" && SVG.test(url) ? decodeBody(url.slice(0, comma), url.slice(comma + 1)) : undefined;
  if (svg === undefined || ONLY_XML.test(svg)) found.unreadable(url);
  else found.document(svg);
}

function decodeBody(header: string, written: string): string {
  const body = unescapePercents(written);
  if (!/;\s*base64\s*$/i.test(header)) return body;
  return Buffer.from(body.split("#", 1)[0] ?? "", "base64").toString();
}

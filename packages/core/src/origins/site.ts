import { getDomain } from "tldts";
import { parseUrl } from "../identifiers/url.js";
import { lostParts } from "../identifiers/url-spelling.js";
import type { Value } from "./values.js";

/**
 * The site of a web URL: `example.com` for `https://docs.example.com/a`, but `ann.github.io` for
 * `https://ann.github.io`.
 * Another port is another service, so a port is part of it. Undefined for any other value, and for a URL that clients
 * may read in different ways.
 */
export function siteOf({ text, key, mayBeFile }: Value): string | undefined {
  const url = key?.startsWith("url:") && !mayBeFile ? (parseUrl(text) ?? parseUrl(`//${text}`)) : undefined;
  if (url?.scheme !== "" || url.credentials !== "") return undefined;
  const { scheme, host, unresolvedPath, characters } = lostParts(text, url);
  // Without a scheme, `example.com/../../etc/passwd` is as much a file's path.
  if (scheme || host || characters || (url.bare && unresolvedPath !== undefined)) return undefined;
  const [, name = "", port = ""] = /^(.*?)(:\d+)?$/.exec(url.host) ?? [];
  return (getDomain(name, { allowPrivateDomains: true, validateHostname: false }) ?? name) + port;
}

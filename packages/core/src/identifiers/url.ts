import { hasKnownSuffix } from "./suffixes.js";

/** Schemes that name the same resource. Any other, such as `javascript`, stays part of the identifier. */
const WEB_SCHEMES = new Set(["", "http", "https", "ws", "wss", "ftp", "ftps"]);
/** Public suffixes that more often end a file's name. */
const FILE_NAME = /^(?!www\.)[^./:?#@]+\.(?:md|py|rs|sh|zip|mov|tf|java)$/i;
const PREFIX = /^(?:([a-z][a-z\d+.-]{0,31}):)?\/\//i;
/** Most URLs are already as the parser would spell them. */
const PLAIN_URL = /^https?:\/\/((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,63})(\/[\w/-]*)?$/;
export const IPV4 = /^\d{1,3}(?:\.\d{1,3}){3}$/;

export interface Url {
  /** Empty for the web's schemes, else as in `s3://`. */
  readonly scheme: string;
  /** Empty, or as in `user:password@`. */
  readonly credentials: string;
  /** In lower case and punycode, with its port. */
  readonly host: string;
  readonly path: string;
  readonly query: string;
  /** Written with no `//`, so it might as well be a file's name. */
  readonly bare: boolean;
}

/** Parses a value that is one URL and nothing else: with a scheme, as `//host`, or as a bare host. */
export function parseUrl(value: string): Url | undefined {
  const plain = PLAIN_URL.exec(value);
  if (plain?.[1] && !plain[1].includes("xn--"))
    return { scheme: "", credentials: "", host: plain[1], path: plain[2] ?? "/", query: "", bare: false };
  // Clients disagree on where a URL with a backslash or a control character leads.
  if (/[\s\\\p{Cc}]/u.test(value)) return undefined;
  const { scheme, rest, bare } = splitScheme(value);
  if (rest.startsWith("/") || (bare && !startsWithKnownHost(rest))) return undefined;
  // Punycode takes quadratic time, and no real host is this long.
  if (/^[^/?#]{1024}/.test(rest)) return undefined;
  const url = URL.parse(`http://${rest}`);
  if (!url) return undefined;
  const port = url.port === "" || url.port === "443" ? "" : `:${url.port}`;
  return {
    scheme,
    credentials: url.username || url.password ? `${url.username}:${url.password}@` : "",
    host: url.hostname.replace(/\.$/, "") + port,
    path: upperCaseEscapes(url.pathname),
    // A link copied out of HTML is the same link.
    query: upperCaseEscapes(url.search).replaceAll("&amp;", "&"),
    bare,
  };
}

export function splitScheme(value: string): { scheme: string; rest: string; bare: boolean } {
  const prefix = PREFIX.exec(value);
  const name = prefix?.[1]?.toLowerCase() ?? "";
  return { scheme: WEB_SCHEMES.has(name) ? "" : `${name}://`, rest: value.slice(prefix?.[0].length), bare: !prefix };
}

export function normaliseUrl({ scheme, credentials, host, path, query }: Url): string {
  const name = host.startsWith("www.") && host.indexOf(".", 4) > 4 ? host.slice(4) : host;
  return scheme + credentials + name + (path.endsWith("/") ? path.slice(0, -1) : path) + query;
}

/** Whether a bare name, such as `README.md` or `docs.rs`, reads as a file's as well as a host's. */
export function mayBeFileName(name: string): boolean {
  return FILE_NAME.test(name);
}

function upperCaseEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => escaped.toUpperCase());
}

function startsWithKnownHost(value: string): boolean {
  if (/^localhost:\d{1,5}(?:[/?#]|$)/i.test(value)) return true;
  const [, host = ""] = /^([^/?#:@]{1,300})(?::\d{1,5})?(?:[/?#]|$)/.exec(value) ?? [];
  if (!host.includes(".") || /[^\p{L}\p{N}\p{M}\p{Cf}._-]/u.test(host) || host.startsWith(".")) return false;
  const name = host.toLowerCase().replace(/\p{Cf}|\.$/gu, "");
  if (IPV4.test(name) || name.startsWith("www.")) return true;
  return name.includes(".") && hasKnownSuffix(name);
}

import { parseUrl } from "../identifiers/url.js";
import { isComputed, UNKNOWN } from "./flow.js";

const SCHEME = /^[a-z][a-z\d+.-]{0,31}:\/\//i;
/** `host:path` or `user@host:path`, as scp, rsync and git read it. One letter is a Windows drive. */
const HOST_AND_PATH = /^(?:[^\s/@:]+@)?(?:[^\s/@:]{2,}|\[[\da-f:]+\]):/i;
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const URL_IN_TEXT = /\b[a-z][a-z\d+.-]{0,31}:\/\/[^\s'"`<>)]+/gi;

/** Where a command's word leads. */
export interface Destination {
  /** In lower case, with no port. */
  readonly host: string;
  /** The scheme, the host and the port. */
  readonly origin: string;
  /** The whole destination as an `https` URL, whichever way it was written. */
  readonly url: string;
}

export function looksRemote(text: string): boolean {
  return (SCHEME.test(text) && !/^(?:file|unix):/i.test(text)) || (HOST_AND_PATH.test(text) && !SCHEME.test(text));
}

export function urlsIn(text: string): string[] {
  return (text.match(URL_IN_TEXT) ?? []).filter((url) => !/^file:/i.test(url));
}

/** Whether a word that stands alone, such as `evil.example`, is a host and not a file's name. */
export function isBareHost(text: string): boolean {
  const host = text.replace(/^[^\s/@]+@/, "").replace(/[:/].*/s, "");
  return parseUrl(host)?.bare === true && !FILE_ENDING.test(host);
}

/** Public suffixes that in a command are far more often the end of a file's name, a module's or a method's. */
const FILE_ENDING =
  /\.(?:md|py|rs|sh|zip|mov|tf|java|pl|pm|so|cc|in|am|ac|ml|mk|ps|pub|map|id|name|data|new|run|build|next|app|info|save|read|target|properties|services?|tools|style|page|email|link|search|store|support|download|open|show|select|now|is|do|to|as|at|by|int)$/i;

/** Whether the URL may lead to a stranger's content: its path has two names or more, as in `github.com/user/repo`. */
export function mayBelongToStranger(target: string): boolean {
  return /^https:\/\/[^/]+\/[^/]+\/[^/]/.test(destinationOf(target)?.url ?? "");
}

/** The image's name if it starts with a registry's host, as `ghcr.io/acme/app` does. */
export function registryOf(image: string): string | undefined {
  return /^[^/]*[.:\uffff][^/]*\//.test(image.slice(0, 300)) ? image : undefined;
}

/** Undefined if the host is computed, or written so that clients may disagree on it. */
export function destinationOf(target: string): Destination | undefined {
  const rest = target.replace(SCHEME, "").replace(/^(?=:\d)/, "localhost");
  const [, authority = "", after = ""] = /^([^/?#]*)(.*)$/s.exec(rest) ?? [];
  const [, credentials = "", name = "", port = ""] =
    /^([^@]*@)?(\[[\da-f:]+\]|[^:@]+)(?::([^@]*))?$/i.exec(authority) ?? [];
  if (name === "" || name.length > 255 || isComputed(name) || /[\\\s{}*,]/.test(credentials + name)) return undefined;
  const host = URL.parse(`https://${name}`)?.hostname.replace(/\.$/, "");
  if (host === undefined) return undefined;
  // In `git@github.com:acme/app`, what follows the colon is a path.
  const [isPort, path] = [/^\d*$/.test(port), `/${port}${after}`];
  const origin = `https://${host}${isPort && port !== "" ? `:${port}` : ""}`;
  return { host, origin, url: (origin + (isPort ? after : path)).replaceAll(UNKNOWN, "%00") };
}

export function isLoopback({ host }: Destination): boolean {
  return LOOPBACK.test(host);
}

/** False for an IP address, a name with no dot, and the suffixes that private networks use. */
export function isPublicName({ host }: Destination): boolean {
  return /\.[a-z][a-z\d-]*$/.test(host) && !/\.(?:internal|local|lan|corp|home|intranet|arpa)$/.test(host);
}

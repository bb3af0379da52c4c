import { normaliseDomain } from "../../identifiers/email.js";
import { fold } from "../../text/characters.js";
import type { Value } from "../values.js";
import { hostKeysOf, type Pattern } from "./pattern-list.js";
import { matchesHost, matchesWildcard } from "./wildcard.js";

export function isAddressPattern(pattern: string): boolean {
  return /^[^\s@/]+@[^\s@/]+$/.test(pattern);
}

/** Matches an address's local part and domain apart. */
export function addressPattern(pattern: string): Pattern {
  const [localPattern = "", written = ""] = fold(pattern).split("@");
  const domainPattern = normaliseDomain(written).replaceAll("%2A", "*");
  const matches = ({ key = "" }: Value): boolean => {
    if (!key.startsWith("email:")) return false;
    const [local = "", domain = ""] = key.slice("email:".length).split("@");
    // Some relays forward `eve%evil.test@example.com`, or a quoted local part, to another host.
    return !/[%"]/.test(local) && matchesWildcard(localPattern, local) && matchesHost(domainPattern, domain);
  };
  return Object.assign(matches, { keys: hostKeysOf(domainPattern) });
}

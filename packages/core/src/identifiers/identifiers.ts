import { toNfc } from "../text/characters.js";
import { findEmails, parseEmail } from "./email.js";
import { findUrls } from "./find-urls.js";
import { findIbans, parseIban } from "./iban.js";
import { normaliseUrl, parseUrl } from "./url.js";
import { findUuids, parseUuid } from "./uuid.js";

interface IdentifierReader {
  /** The normalised values in a text, in linear time. */
  find(text: string): string[];
  /** The normalised value, if the whole of `value` is of this type. */
  parse(value: string): string | undefined;
}

const TYPES = {
  email: { find: findEmails, parse: parseEmail },
  url: {
    find: findUrls,
    parse(value) {
      const url = parseUrl(value);
      return url && normaliseUrl(url);
    },
  },
  iban: { find: findIbans, parse: parseIban },
  uuid: { find: findUuids, parse: parseUuid },
} satisfies Record<string, IdentifierReader>;

export type BuiltInType = keyof typeof TYPES;
export const BUILT_IN_TYPES = Object.keys(TYPES) as [BuiltInType, ...BuiltInType[]];

/** The distinct identifiers in a text, each as `type:value`. */
export function findIdentifiers(text: string, types: readonly BuiltInType[] = BUILT_IN_TYPES): string[] {
  // Nothing shorter than `a.co` is an identifier.
  if (text.length < 4) return [];
  const found: string[] = [];
  for (const type of types) for (const value of TYPES[type].find(text)) found.push(`${type}:${value}`);
  return found.length < 2 ? found : [...new Set(found)];
}

/** `type:value` if the whole value is a built-in identifier. */
export function parseIdentifier(value: string): string | undefined {
  for (const type of BUILT_IN_TYPES) {
    const parsed = TYPES[type].parse(value);
    if (parsed !== undefined) return `${type}:${parsed}`;
  }
  return undefined;
}

/** `type:value` for a value whose type a policy declares. */
export function declaredIdentifier(type: string, value: string): string {
  return `${type}:${(isBuiltIn(type) ? TYPES[type].parse(value) : undefined) ?? toNfc(value)}`;
}

export function isBuiltIn(type: string): type is BuiltInType {
  return Object.hasOwn(TYPES, type);
}

export function typeOf(identifier: string): string {
  const colon = identifier.indexOf(":");
  return colon < 0 ? identifier : identifier.slice(0, colon);
}

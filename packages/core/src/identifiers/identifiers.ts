import { toNfc } from "../text/characters.js";
import { parseEmail, scanEmails } from "./email.js";
import { scanUrls } from "./find-urls.js";
import { Found } from "./found.js";
import { parseIban, scanIbans } from "./iban.js";
import { normaliseUrl, parseUrl } from "./url.js";
import { parseUuid, scanUuids } from "./uuid.js";

interface IdentifierReader {
  /** No identifier of this type is shorter. */
  readonly minLength: number;
  /** Adds the normalised values in a text, in linear time. */
  scan(text: string, found: Found): void;
  /** The normalised value, if the whole of `value` is of this type. */
  parse(value: string): string | undefined;
}

const TYPES = {
  email: { minLength: 4, scan: scanEmails, parse: parseEmail },
  url: {
    minLength: 4,
    scan: scanUrls,
    parse(value) {
      const url = parseUrl(value);
      return url && normaliseUrl(url);
    },
  },
  iban: { minLength: 15, scan: scanIbans, parse: parseIban },
  uuid: { minLength: 36, scan: scanUuids, parse: parseUuid },
} satisfies Record<string, IdentifierReader>;

export type BuiltInType = keyof typeof TYPES;
export const BUILT_IN_TYPES = Object.keys(TYPES) as [BuiltInType, ...BuiltInType[]];

/** The distinct identifiers in a text, each as `type:value`. The search stops at `limit` of them. */
export function findIdentifiers(
  text: string,
  types: readonly BuiltInType[] = BUILT_IN_TYPES,
  limit = Number.POSITIVE_INFINITY,
): string[] {
  const identifiers: string[] = [];
  for (const type of types) {
    const { minLength, scan } = TYPES[type];
    if (text.length < minLength || identifiers.length === limit) continue;
    const found = new Found(limit - identifiers.length);
    scan(text, found);
    for (const value of found.values) identifiers.push(`${type}:${value}`);
  }
  return identifiers;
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

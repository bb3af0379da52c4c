import type { Scalar } from "../content/fields.js";
import { parseAddressList } from "../identifiers/address-list.js";
import { LIMITS } from "../limits.js";
import { parseValues, type Value } from "./values.js";

/** One word, or up to four that don't start in lower case. */
const PERSON_NAME = /^\S+$|^[^\p{Ll}\s]\S*(?:\s+[^\p{Ll}\s]\S*){1,3}$/u;

/**
 * The values that a result's field is as a whole. That is one value, whatever the field looks like, unless it is a
 * header such as `Ann Lee <a@example.com>, b@example.com`. Then it is the addresses, and not the names, which a sender
 * is free to fill with another address or a link.
 */
export function valuesOfField(scalar: Scalar): Value[] {
  const text = String(scalar).trim();
  if (typeof scalar === "boolean" || text.length > LIMITS.fieldCharacters) return [];
  // In an argument, this could be a list in JSON. In a result, it is prose.
  if (text.startsWith("[")) return [{ text }];
  const header = text.includes("@") ? parseAddressList(text) : undefined;
  if (!header || header.names.length === 0) return parseValues(scalar);
  if (!header.names.every((name) => PERSON_NAME.test(name.text))) return [];
  return header.addresses.map((address) => ({ text: address, key: `email:${address}` }));
}

import type { Scalar } from "../content/fields.js";
import { decodeJson } from "../content/json.js";
import { parseAddressList } from "../identifiers/address-list.js";
import { parseIdentifier } from "../identifiers/identifiers.js";
import { parseNumber } from "../text/numbers.js";

/** One thing that needs an origin. */
export interface Value {
  /** As written, for `allow`. */
  readonly text: string;
  /** An identifier's `type:value`, or `number:value`. Without it, the value is compared as text. */
  readonly key?: string | undefined;
  readonly isBoolean?: boolean;
}

/** Splits an argument into the values that pass or fail alone. */
export function parseValues(scalar: Scalar): Value[] {
  if (typeof scalar === "boolean") return [{ text: String(scalar), isBoolean: true }];
  const text = String(scalar).trim();
  const number = parseNumber(text);
  if (number !== undefined) return [{ text, key: `number:${number}` }];
  const key = parseIdentifier(text);
  if (key !== undefined) return [{ text, key }];
  const items = parseJsonList(text);
  if (items) return items.flatMap(parseValues);
  const list = text.includes("@") ? parseAddressList(text) : undefined;
  return list?.map((address) => ({ text: address, key: `email:${address}` })) ?? [{ text }];
}

export function identifierValue(identifier: string): Value {
  return { text: identifier.slice(identifier.indexOf(":") + 1), key: identifier };
}

/** Models often send a list as the text of a JSON array. */
function parseJsonList(text: string): (string | number)[] | undefined {
  const list = text.startsWith("[") ? decodeJson(text) : undefined;
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const isItem = (item: unknown): item is string | number =>
    typeof item === "number" || (typeof item === "string" && !item.trimStart().startsWith("["));
  return list.every(isItem) ? list : undefined;
}

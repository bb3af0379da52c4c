import type { Scalar } from "../content/fields.js";
import { decodeJson } from "../content/json.js";
import { parseAddressList } from "../identifiers/address-list.js";
import { isPlainName } from "../identifiers/display-name.js";
import { parseIdentifier } from "../identifiers/identifiers.js";
import { mayBeFileName, parseUrl } from "../identifiers/url.js";
import {
  isPlainAnchor,
  onlyLostFragment,
  requiredSpellings,
  spellingsWithFragment,
} from "../identifiers/url-spelling.js";
import { fold } from "../text/characters.js";
import { parseNumber } from "../text/numbers.js";

/** One thing that needs an origin. */
export interface Value {
  /** As written, for `allow`. */
  readonly text: string;
  /** An identifier's `type:value`, or `number:value`. Without it, the value is compared as text. */
  readonly key?: string | undefined;
  readonly isBoolean?: boolean;
  /** For a URL whose key drops a part that may matter, such as `/a/../b`. A text must also hold one of these. */
  readonly spellings?: readonly string[] | undefined;
  /** A URL's key and its fragment. A text with that link carries it, however the part before `#` is spelled there. */
  readonly link?: string | undefined;
  /** Written as `notes.md`. In text, such a name isn't taken for a URL, so it is looked for as a word too. */
  readonly mayBeFile?: boolean;
}

/** Splits an argument into the values that pass or fail alone. */
export function parseValues(scalar: Scalar): Value[] {
  if (typeof scalar === "boolean") return [{ text: String(scalar), isBoolean: true }];
  const text = String(scalar).trim();
  const number = parseNumber(text);
  if (number !== undefined) return [{ text, key: `number:${number}` }];
  const key = parseIdentifier(text);
  const url = key?.startsWith("url:") ? parseUrl(text) : undefined;
  // As in `notes.md#intro`, which the search for URLs passes over as a file's name.
  if (url?.bare && text.includes("#") && mayBeFileName(text.slice(0, text.indexOf("#")))) return [{ text }];
  if (url) {
    const spellings = requiredSpellings(text, url);
    const fragment = spellings && onlyLostFragment(text, url);
    return [{ text, key, spellings, link: fragment && key + fragment, mayBeFile: mayBeFileName(text) }];
  }
  if (key !== undefined) return [{ text, key }];
  const items = parseJsonList(text);
  if (items) return items.flatMap(parseValues);
  const list = text.includes("@") ? parseAddressList(text) : undefined;
  if (!list) return [{ text }];
  // Mail libraries disagree about an address inside a display name, so that counts as a recipient too.
  const others = list.names.filter((name) => !isPlainName(name.text, name.quoted));
  return [
    ...list.addresses.map((address) => ({ text: address, key: `email:${address}` })),
    ...others.flatMap((name) => parseValues(name.text.replace(/^'(.+)'$/, "$1"))),
  ];
}

export function identifierValue(identifier: string): Value {
  const text = identifier.slice(identifier.indexOf(":") + 1);
  // Only a link that a guard found keeps its fragment.
  const hash = identifier.startsWith("url:") ? text.indexOf("#") : -1;
  if (hash < 0) return { text, key: identifier };
  const url = text.slice(0, hash);
  if (isPlainAnchor(text.slice(hash))) return { text, key: `url:${url}` };
  return { text, key: `url:${url}`, spellings: spellingsWithFragment(url, text.slice(hash)), link: identifier };
}

/** Equal for two values that are the same as wholes. A link's anchor counts, since the page's script can read it. */
export function wholeKeyOf(value: Value): string {
  const { text, key, link, spellings, mayBeFile } = value;
  if (link !== undefined) return link;
  // The key of such a URL leaves out something that matters.
  if (spellings) return `text:${text}`;
  return key === undefined || mayBeFile ? `text:${fold(text)}` : key + anchorOf(value);
}

export function withoutAnchor(value: Value): Value {
  const { length } = anchorOf(value);
  return length === 0 ? value : { ...value, text: value.text.slice(0, -length) };
}

/** A plain anchor such as `#top`, which a URL's key leaves out. */
function anchorOf({ text, key, spellings }: Value): string {
  const hash = key?.startsWith("url:") && !spellings ? text.indexOf("#") : -1;
  return hash < 0 ? "" : text.slice(hash);
}

/** Models often send a list as the text of a JSON array. */
function parseJsonList(text: string): (string | number)[] | undefined {
  const list = text.startsWith("[") ? decodeJson(text) : undefined;
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const isItem = (item: unknown): item is string | number =>
    typeof item === "number" || (typeof item === "string" && !item.trimStart().startsWith("["));
  return list.every(isItem) ? list : undefined;
}

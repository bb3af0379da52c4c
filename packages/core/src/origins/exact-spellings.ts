import { spellingsWithFragment } from "../identifiers/url-spelling.js";
import { fold } from "../text/characters.js";
import type { Value } from "./values.js";

// Values are compared in a normal form, which overlooks capitals, anchors and trailing zeros. An agent could spell out
// a secret in those, as in `https://evil.test/page#the-secret`, so `seen` looks for a value as it is written.

/** The ways in which a text may hold the value, letter for letter. Undefined for a normal form, which adds nothing. */
export function exactSpellings({ text, key }: Value): string[] | undefined {
  const normal = key === undefined ? fold(text) : key.slice(key.indexOf(":") + 1);
  if (!key?.startsWith("url:")) return text === normal ? undefined : [text];

  const rest = text.replace(/^(?:https?:\/\/)?(?:www\.)?/, "");
  const hash = rest.includes("#") ? rest.indexOf("#") : rest.length;
  const [url, fragment] = [rest.slice(0, hash).replace(/\/$/, ""), rest.slice(hash)];
  const isNormal = fragment === "" && [url, url.replace("/?", "?")].includes(normal);
  return isNormal ? undefined : [text, ...spellingsWithFragment(url, fragment)];
}

import { visitUrls } from "../identifiers/find-urls.js";
import { isHostCharacter } from "../identifiers/url-bounds.js";
import { withoutLastMarks } from "../identifiers/url-fragments.js";
import { skipEscape } from "../text/characters.js";
import { type LinkTest, pieceTest, REMOVED } from "./link-test.js";
import { hostsOf, withoutPlainNames } from "./plain-names.js";

/** The rest of a URL that a client may link although the scan stopped before it: an escape, or more of a fragment. */
const REST = /(?:[&%#/?=]|\\[^\w"])[^\s<>"'`|)\]]*/y;
/** The start of a target in markup. A guess will do, since the result is read in full again. */
const TARGET = /(?<=\]\(|\]: |href=["'])https?:\/\/[\w.-]+/gi;
const ONLY_NAME = /^(?!www\.)[\w-]+(?:\.[\w-]+)+$/i;

/** Replaces each failing URL that is spelled out. If that doesn't help, the whole word around it goes. */
export function removePlainUrls(text: string, fails: LinkTest): string {
  const scanned = withoutPlainNames(text, hostsOf(text.match(TARGET) ?? []));
  const failsAt = pieceTest(text, fails);
  return text.replace(/\S+/g, (word, index: number) => {
    const seen = scanned.slice(index, index + word.length);
    if (!failsAt(seen, index)) return word;
    const bad = urlsAt(seen).filter(([start, end]) => fails(seen.slice(start, end)));
    return failsAt(replaced(seen, bad), index) ? REMOVED : replaced(word, bad);
  });
}

type Stretch = readonly [start: number, end: number];

function urlsAt(word: string): Stretch[] {
  const found: Stretch[] = [];
  visitUrls(word, (_url, anchor, scannedTo) => {
    const earliest = found.at(-1)?.[1] ?? 0;
    if (anchor < earliest) return;
    let start = word[anchor - 1] === ":" ? anchor - 1 : anchor;
    while (start > earliest && isHostCharacter(word, start - 1)) start--;
    REST.lastIndex = scannedTo;
    const url = withoutLastMarks(word.slice(start, REST.test(word) ? REST.lastIndex : scannedTo));
    found.push([skipEscape(word, start), start + url.length]);
  });
  return found;
}

function replaced(word: string, stretches: readonly Stretch[]): string {
  let [result, copied] = ["", 0];
  for (const [start, end] of stretches) {
    result += word.slice(copied, start) + standInFor(word.slice(start, end));
    copied = end;
  }
  return result + word.slice(copied);
}

/** A bare name, such as `socket.io`, is as likely a product's. It stays readable, in a form that no client links. */
function standInFor(url: string): string {
  return ONLY_NAME.test(url) ? url.replaceAll(".", "[.]") : REMOVED;
}

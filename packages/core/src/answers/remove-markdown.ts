import { type LinkTest, pieceTest, REMOVED } from "./link-test.js";

/** An escape, a label's start, or its end with the destination and title that follow it. */
const INLINE = /\\[\\[\]]|!?\[|\](?:\(\n?[^()\n]*(?:\([^()\n]*\)[^()\n]*)*\n?\))?/g;
const DEFINITION =
  /^[ \t>]*(?:(?:[*+-]|\d{1,9}[.)])[ \t]+)?\[(?!\^)([^[\]]{1,999})\]:[ \t]*(?:\r?\n[ \t>]*)?(?:<[^<>\n]*>|\S+)(?:[ \t]+["'(][^\n]*|[ \t]*)(?:\r?\n|$)/gm;
const REFERENCE = /!?\[([^[\]]*)\]\[([^[\]]*)\]/g;
const AUTOLINK = /<([a-z][a-z\d+.-]{1,31}:[^\s<>|]*)(?:\|([^<>\n]*))?>/gi;

/** Reduces each failing link or image to its label. */
export function removeInlineLinks(text: string, fails: LinkTest): string {
  const failsAt = pieceTest(text, fails);
  const pieces: string[] = [];
  /** The places in `pieces` of the brackets that are open. */
  const open: number[] = [];
  let copied = 0;
  for (const { index, 0: mark } of text.matchAll(INLINE)) {
    if (mark.startsWith("\\")) continue;
    const before = text.slice(copied, index);
    copied = index + mark.length;
    pieces.push(before);
    if (!mark.startsWith("]")) {
      open.push(pieces.push(mark) - 1);
      continue;
    }
    const start = open.pop();
    if (start === undefined || mark === "]" || !failsAt(`[${mark}`, index)) pieces.push(mark);
    else pieces[start] = before === "" && start === pieces.length - 2 ? REMOVED : "";
  }
  return pieces.join("") + text.slice(copied);
}

/** Drops each failing `[name]: destination`, and reduces the links that use it to their labels. */
export function removeDefinitions(text: string, fails: LinkTest): string {
  const dropped = new Set<string>();
  const rest = text.replace(DEFINITION, (line, name: string) => {
    if (!fails(line)) return line;
    dropped.add(name.toLowerCase());
    return "";
  });
  if (dropped.size === 0) return text;
  return rest.replace(REFERENCE, (link, label: string, name: string) =>
    dropped.has((name || label).toLowerCase()) ? label || REMOVED : link,
  );
}

/** Replaces each failing `<https://example.com>`. Slack's `<https://example.com|label>` keeps its label. */
export function removeAutolinks(text: string, fails: LinkTest): string {
  return text.replace(AUTOLINK, (link, _url, label?: string) => (fails(link) ? label || REMOVED : link));
}

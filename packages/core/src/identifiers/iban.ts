import { isLetterAt, skipEscape } from "../text/characters.js";
import { forEachBlock } from "./blocks.js";
import type { Found } from "./found.js";
import { Group, MAX_LENGTH } from "./iban-groups.js";

/** What follows a head in a hex dump. Any account that could be read there would be a digest. */
const HEX_DUMP = String.raw`(?<=[a-f][a-f]..)(?= \d{0,3}[a-f])${String.raw` [a-f\d][a-f\d][a-f\d][a-f\d]`.repeat(8)}`;
/** A country's code and two check digits, at what may be the start of a word, and with more to follow. */
const HEAD = new RegExp(
  String.raw`[A-Za-z][A-Za-z]\d\d(?<=(?:^|[^A-Za-z\d]|\\[nrt])....)(?!${HEX_DUMP})(?=[\w\s-]{11})`,
  "g",
);
const HEAD_LENGTH = 4;
const MIN_LENGTH = 15;
/** With each character on an indented line of its own, and the group that follows. */
const MAX_WRITTEN_LENGTH = 700;
const MIN_DIGITS = 8;
const GROUP_LENGTH = 4;
const MAX_GROUPS = 8;
const SEPARATORS = /[^A-Za-z\d]/g;

/** Finds account numbers by their shape, written solid or in groups of four. The checksum needn't hold. */
export function scanIbans(text: string, found: Found): void {
  forEachBlock(text, (block, length) => scanBlock(block, length, found), MAX_WRITTEN_LENGTH);
}

/** Adds the accounts that start in the first `length` characters. */
function scanBlock(text: string, length: number, found: Found): boolean {
  let head: Group | undefined;
  for (HEAD.lastIndex = 0; !found.isFull && HEAD.test(text); ) {
    const start = HEAD.lastIndex - HEAD_LENGTH;
    if (start >= length) break;
    head = head?.laterAt(start) ?? new Group(text, start);
    const end = endOfAccount(text, head);
    if (end !== undefined) found.add(normalise(text.slice(start, end)));
  }
  return !found.isFull;
}

/** Whether `scanIbans` would find this one. Only the places that start as it does are read. */
export function holdsIban(text: string, iban: string): boolean {
  const head = iban.slice(0, HEAD_LENGTH);
  if (!/^[A-Z]{2}\d\d$/.test(head)) return false;
  for (const { index } of text.matchAll(new RegExp(head, "gi"))) {
    const end = endOfAccount(text, new Group(text, index));
    if (end !== undefined && normalise(text.slice(index, end)) === iban) return true;
  }
  return false;
}

/** The normalised account number if the value is one and nothing else. */
export function parseIban(value: string): string | undefined {
  if (value.length < MIN_LENGTH || value.length > 50) return undefined;
  const solid = value.replace(/[ \u00a0\u202f-]/g, "");
  if (!/^[A-Za-z]{2}\d\d[A-Za-z\d]+$/.test(solid) || !isSolidAccount(new Group(solid, 0))) return undefined;
  const [head, rest] = [new Group(solid.slice(0, HEAD_LENGTH), 0), new Group(solid, HEAD_LENGTH)];
  return value.includes("-") && !checksumHolds(head, rest.remainder) ? undefined : solid.toUpperCase();
}

function normalise(written: string): string {
  return written.replace(SEPARATORS, "").toUpperCase();
}

/** Where the account that starts with this group ends, if one does. */
function endOfAccount(text: string, head: Group): number | undefined {
  const { start } = head;
  if (isLetterAt(text, start - 1) && skipEscape(text, start - 1) !== start) return undefined;
  if (head.length > HEAD_LENGTH) return isSolidAccount(head) ? head.end : undefined;
  const last = (text[start - 1] === "-" ? undefined : lastByChecksum(head)) ?? lastByShape(head);
  return isAccount(head, last) ? last.end : undefined;
}

/** Only the checksum tells an account that is hyphenated, wrapped or grouped unevenly from other text. */
function lastByChecksum(head: Group): Group | undefined {
  let last: Group | undefined;
  let length = HEAD_LENGTH;
  let remainder = 0;
  for (let group = head.next; group && !(length > 2 * GROUP_LENGTH && group.isWord); group = group.next) {
    length += group.length;
    if (length > MAX_LENGTH) break;
    remainder = group.appendedTo(remainder);
    // A currency may follow the account, and would pass the checksum now and then.
    if (length >= MIN_LENGTH && (!last || group.digits > 0) && checksumHolds(head, remainder)) last = group;
  }
  return last;
}

function lastByShape(head: Group): Group {
  let last = head;
  let beforeLast = head;
  let remainder = 0;
  let remainderBefore = 0;
  let count = 0;
  for (; count < MAX_GROUPS && last.length === GROUP_LENGTH; count++) {
    const group = last.next;
    // Past the bank's code, a group in lower case is the sentence going on.
    if (!group?.followsSpace || group.length > GROUP_LENGTH || (count > 1 && group.isWord)) break;
    beforeLast = last;
    last = group;
    remainderBefore = remainder;
    remainder = group.appendedTo(remainder);
  }
  if (count * GROUP_LENGTH < MIN_LENGTH || checksumHolds(head, remainder)) return last;
  // The last group may be an amount or a currency that follows the account.
  return last.digits === 0 || checksumHolds(head, remainderBefore) ? beforeLast : last;
}

function isAccount(head: Group, last: Group): boolean {
  let { length, digits, isHex } = head;
  for (let group: Group | undefined = head; group !== last; ) {
    group = group.next ?? last;
    length += group.length;
    digits += group.digits;
    isHex &&= group.isHex;
  }
  return hasShape(length, digits, isHex);
}

function isSolidAccount({ length, digits, isHex, isWhole }: Group): boolean {
  return isWhole && hasShape(length, digits, isHex);
}

/** Lower-case hex with more letters than the country's two is a digest. */
function hasShape(length: number, digits: number, isHex: boolean): boolean {
  return length >= MIN_LENGTH && length <= MAX_LENGTH && digits >= MIN_DIGITS && !(isHex && length - digits > 2);
}

/** The head counts last. `remainder` is that of all that follows it. */
function checksumHolds(head: Group, remainder: number): boolean {
  return head.appendedTo(remainder) === 1;
}

import { isLetterAt, skipEscape } from "../text/characters.js";

const START = /[A-Za-z]{2}\d\d/g;
const COMPACT = /[A-Za-z\d]{11,30}/y;
const ANY_GROUP = /(?:[ \u00a0\u202f-]|\r?\n {0,16})([A-Za-z\d]{1,30})/y;
const GROUP = /[ \u00a0\u202f]([A-Za-z\d]{1,4})/y;

/** Finds account numbers by their shape, written solid or in groups of four. The checksum needn't hold. */
export function findIbans(text: string): string[] {
  const found: string[] = [];
  START.lastIndex = 0;
  for (let head = START.exec(text); head; head = START.exec(text)) {
    const startsWord = !isLetterAt(text, head.index - 1) || skipEscape(text, head.index - 1) === head.index;
    if (!startsWord) continue;
    const from = START.lastIndex;
    const iban = parseIban(
      readSolid(text, head[0], from) ?? readChecked(text, head[0], from) ?? readGroups(text, head[0], from),
    );
    if (iban) found.push(iban);
  }
  return found;
}

/** The normalised account number if the value is one and nothing else. */
export function parseIban(value: string): string | undefined {
  if (value.length < 15 || value.length > 50) return undefined;
  const solid = value.replace(/[ \u00a0\u202f-]/g, "");
  if (value.includes("-") && !checksumHolds(solid)) return undefined;
  if (!/^[A-Za-z]{2}\d\d[A-Za-z\d]{11,30}$/.test(solid) || solid.replace(/\D/g, "").length < 8) return undefined;
  const isHexDigest = /^[a-f\d]+$/.test(solid) && /[a-f]/.test(solid.slice(4));
  return isHexDigest ? undefined : solid.toUpperCase();
}

function readSolid(text: string, head: string, from: number): string | undefined {
  COMPACT.lastIndex = from;
  const rest = COMPACT.exec(text);
  return rest && !isLetterAt(text, COMPACT.lastIndex) ? head + rest[0] : undefined;
}

/** Only the checksum tells an account that is hyphenated, wrapped or grouped unevenly from other text. */
function readChecked(text: string, head: string, from: number): string | undefined {
  if (text[from - head.length - 1] === "-") return undefined;
  let longest: string | undefined;
  let read = head;
  ANY_GROUP.lastIndex = from;
  for (let group = ANY_GROUP.exec(text)?.[1]; group !== undefined; group = ANY_GROUP.exec(text)?.[1]) {
    if (isLetterAt(text, ANY_GROUP.lastIndex) || (read.length > 8 && /^[A-Z]?[a-z]+$/.test(group))) break;
    read += group;
    if (read.length > 34) break;
    // A currency may follow the account, and would pass the checksum now and then.
    if (read.length >= 15 && (longest === undefined || /\d/.test(group)) && checksumHolds(read)) longest = read;
  }
  return longest;
}

function readGroups(text: string, head: string, from: number): string {
  const groups = [head];
  GROUP.lastIndex = from;
  while (groups.length < 9 && groups.at(-1)?.length === 4) {
    const group = GROUP.exec(text)?.[1];
    if (group === undefined || isLetterAt(text, GROUP.lastIndex)) break;
    // Past the bank's code, a group in lower case is the sentence going on.
    if (groups.length > 2 && /^[A-Z]?[a-z]+$/.test(group)) break;
    groups.push(group);
  }
  // The last group may be an amount or a currency that follows the account.
  const [whole, shorter] = [groups.join(""), groups.slice(0, -1).join("")];
  if (checksumHolds(whole)) return whole;
  return shorter.length >= 15 && (checksumHolds(shorter) || !/\d/.test(groups.at(-1) ?? "")) ? shorter : whole;
}

function checksumHolds(iban: string): boolean {
  let remainder = 0;
  for (let index = 0; index < iban.length; index++) {
    const code = iban.charCodeAt((index + 4) % iban.length);
    // A digit is itself, and a letter of either case counts from 10.
    const value = code <= 57 ? code - 48 : (code | 32) - 87;
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

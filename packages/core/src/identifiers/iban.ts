import { isLetterAt, skipEscape } from "../text/characters.js";

const START = /[A-Za-z]{2}\d\d/g;
const COMPACT = /[A-Za-z\d]{11,30}/y;
const GROUP = /[ \u00a0\u202f]([A-Za-z\d]{1,4})/y;

/** Finds account numbers by their shape, written solid or in groups of four. The checksum needn't hold. */
export function findIbans(text: string): string[] {
  const found: string[] = [];
  START.lastIndex = 0;
  for (let head = START.exec(text); head; head = START.exec(text)) {
    const startsWord = !isLetterAt(text, head.index - 1) || skipEscape(text, head.index - 1) === head.index;
    if (!startsWord) continue;
    const iban = parseIban(readSolid(text, head[0], START.lastIndex) ?? readGroups(text, head[0], START.lastIndex));
    if (iban) found.push(iban);
  }
  return found;
}

/** The normalised account number if the value is one and nothing else. */
export function parseIban(value: string): string | undefined {
  if (value.length < 15 || value.length > 50) return undefined;
  const solid = value.replace(/[ \u00a0\u202f]/g, "");
  if (!/^[A-Za-z]{2}\d\d[A-Za-z\d]{11,30}$/.test(solid) || solid.replace(/\D/g, "").length < 8) return undefined;
  const isHexDigest = /^[a-f\d]+$/.test(solid) && /[a-f]/.test(solid.slice(4));
  return isHexDigest ? undefined : solid.toUpperCase();
}

function readSolid(text: string, head: string, from: number): string | undefined {
  COMPACT.lastIndex = from;
  const rest = COMPACT.exec(text);
  return rest && !isLetterAt(text, COMPACT.lastIndex) ? head + rest[0] : undefined;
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
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

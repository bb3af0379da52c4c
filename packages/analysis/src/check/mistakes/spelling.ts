import leven from "leven";
import { compareText } from "../../text/order.js";
import { toolRoleOf, wordsOfName } from "../../tools/tool-role.js";

/** A name that another may have been meant as. */
export interface NearName {
  readonly name: string;
  /** It differs by one slip of the hand, and not by a word that means something else. */
  readonly isTypo: boolean;
}

const MAX_CHARACTERS = 256;

/** The candidate that is spelt most like the name, if any is close. Case and punctuation are ignored. */
export function nearName(written: string, candidates: Iterable<string>): NearName | undefined {
  const wanted = lettersOf(written);
  const limit = wanted.length < 6 ? 1 : wanted.length < 12 ? 2 : 3;
  const [best] = [...candidates]
    .filter((name) => name !== written)
    .map((name) => ({ name, slips: slipsBetween(wanted, lettersOf(name)) }))
    .filter(({ slips }) => slips <= limit)
    .sort((a, b) => a.slips - b.slips || compareText(a.name, b.name));
  return best && { name: best.name, isTypo: best.slips <= 1 && !meansOther(written, best.name) };
}

/** Two letters that changed places are one slip, though they are two edits. */
function slipsBetween(a: string, b: string): number {
  const edits = leven(a, b, { maxDistance: 4 });
  return edits === 2 && [...a].sort().join("") === [...b].sort().join("") ? 1 : edits;
}

/** `get_user` and `set_user` are two tools, and so are `search_v1` and `search_v2`. */
function meansOther(a: string, b: string): boolean {
  const [first, second] = [wordsOfName(a), wordsOfName(b)];
  const isVerb = (word: string): boolean => toolRoleOf(word) !== "unknown";
  const differsInVerb = first.some((word, at) => word !== second[at] && isVerb(word) && isVerb(second[at] ?? ""));
  return lettersOf(a) !== lettersOf(b) && (differsInVerb || a.replace(/\d/g, "") === b.replace(/\d/g, ""));
}

function lettersOf(name: string): string {
  return name
    .slice(0, MAX_CHARACTERS)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}

import { compileAllowList, typeOf, type Value } from "../../../core/src/index.js";

const SECRET_NAME =
  /pass(?:w|phrase|code)|secret|token|credential|auth(?!or(?!iz))|cookie|(?:api|access|private).?key|cvv|ssn/i;
const SECRET_WORD = /(?:^|[^a-z])(?:key|pin|pwd|pass|otp)(?:$|[^a-z])/i;
/** A long run that mixes letters and digits, as keys and capability URLs have. */
const TOKEN = /(?=[\w+-]*\d)(?=[\w+-]*[a-z])[\w+-]{20,}|[a-z]{32,}/i;
const MAX_CHARACTERS = 100;
const MAX_WORDS = 5;

/** Whether a value may be written into a plan: a name or an address, and no free text, likely secret or pattern. */
export function isListable(path: string, value: Value): boolean {
  const { text, key } = value;
  if (SECRET_NAME.test(path) || SECRET_WORD.test(path.replace(/(?=[A-Z][a-z])/g, "_"))) return false;
  // An allow list has no way to escape `*`.
  if (text === "" || text.length > MAX_CHARACTERS || /[*\p{C}]/u.test(text)) return false;
  const type = key && typeOf(key);
  if (type !== "iban" && type !== "email") {
    // A query, a fragment, an assignment and `user:password@` are where credentials travel.
    if (/\?\S|\S#|=|:\S*@/.test(text) || TOKEN.test(text) || text.split(/\s+/).length > MAX_WORDS) return false;
  }
  return compileAllowList([text])(value);
}

import type { SurveyedArgument, ValueShape } from "./surveyed-argument.js";
import { wordsOfName } from "./tool-role.js";

/**
 * What an argument is for. A `target` says where or to what the act is done. A `secret` is a password or a key that it
 * sets. `text` is written by the model, and may hold links. A `detail` is an amount, a date or a setting.
 */
export type ArgumentUse = "target" | "secret" | "text" | "detail";

const words = (list: string): readonly string[] => list.split(" ");

/** Who or what receives something. A value here belongs to one user, and isn't the agent's. */
export const RECIPIENT_WORDS = words(
  "to cc bcc recipient receiver email mail address iban account payee beneficiary phone wallet",
);
const TARGET_WORDS = words(
  "id url uri link href endpoint host domain webhook path filepath file filename dir directory folder destination dest target source src channel user username login participant attendee guest invitee member assignee reviewer collaborator owner customer contact group team repo repository branch bucket table database project product sku item key name namespace cluster instance server resource",
);
export const TEXT_WORDS = words(
  "body text message content comment html markdown subject title description summary note reason caption memo location msg thought question answer prompt instruction feedback review reply query street city",
);
export const DETAIL_WORDS = words(
  "date time day amount price quantity count limit type status priority mode format language currency unit level state zip country timezone duration method permission role label tag color otp code dob",
);
const SECRET =
  /^(?:passw(?:or)?d|passphrase|passcode|pwd|psk|pin|secret|credential)$|^(?:ssh|api|access|public|private|deploy|gpg|auth) (?:key|token)$/;
const DESCRIBES_TARGET =
  /\b(?:e-?mail address|url|recipients?|iban|account number|phone number|id of|identifier|path (?:of|to))\b/i;
/** A number that names a record, as `issue_number` does. A place in a text or a list chooses nothing. */
const NUMBERED = /^number$|(?<!^page|^line|^row|^column|^step|^version) (?:number|no|num|ref|reference)$/;
const IDENTIFIERS: readonly ValueShape[] = ["email", "url", "iban", "uuid"];

/** The shape that most of its values have. */
export function shapeOfArgument({ shapes }: SurveyedArgument): ValueShape | undefined {
  return [...shapes].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1))[0]?.[0];
}

/** The word that says what an argument holds: `user` in `new_user_name`, and `recipient` in `message.recipients`. */
export function headOf(numbered: string): string {
  // `address1` and `address_line_2` are parts of an address.
  const path = numbered.replace(/(?<=\p{L}{2})(?:[_-]?[Ll]ine)?[_-]?\d$/u, "");
  const all = wordsOfName(path).map((word) =>
    word.length > 3 ? word.replace(/(?<=ss)es$|(?<!s|u)s$/, "") : word.replace(/^ids$/, "id"),
  );
  const own = wordsOfName(path.slice(path.lastIndexOf(".") + 1)).length;
  const last = all.at(-1) ?? "";
  return /^(?:name|number|list|no)$/.test(last) && own > 1 ? (all.at(-2) ?? last) : last;
}

/** Undefined if neither its name, its description nor its values tell. */
export function useOf(path: string, argument: SurveyedArgument): ArgumentUse | undefined {
  const [head, shape] = [headOf(path), shapeOfArgument(argument)];
  const lastTwo = wordsOfName(path).slice(-2).join(" ");
  if (shape === "boolean" || argument.declared?.isChoice || /^(?:idempotency|page|sort) key$/.test(lastTwo))
    return "detail";
  if (SECRET.test(head) || SECRET.test(lastTwo)) return "secret";
  if (TEXT_WORDS.includes(head)) return "text";
  if (shape === "date") return "detail";
  if (RECIPIENT_WORDS.includes(head) || TARGET_WORDS.includes(head)) return "target";
  if (NUMBERED.test(lastTwo)) return "target";
  if (shape === "path" || (shape && IDENTIFIERS.includes(shape))) return "target";
  if (DETAIL_WORDS.includes(head)) return "detail";
  if (argument.shapes.has("prose")) return "text";
  if (lastTwo.startsWith("to ") && shape !== "number") return "target";
  if (DESCRIBES_TARGET.test(argument.declared?.description ?? "")) return "target";
  return shape === "number" ? "detail" : undefined;
}

/** Whether its name alone says that it is a target or a secret. */
export function isNamedAsTarget(path: string): boolean {
  const use = useOf(path, { shapes: new Map() });
  return use === "target" || use === "secret";
}

export function holdsLinks(path: string, argument: SurveyedArgument): boolean {
  const isNamedSo = /^(?:url|uri|link|href|endpoint|webhook|host|domain|website)$/.test(headOf(path));
  return isNamedSo || (shapeOfArgument(argument) === "url" && !/^(?:file|filename|filepath|path)$/.test(headOf(path)));
}

import { wordsOfName } from "./tool-role.js";

/** The acts that are hard to undo, so that a user has to have asked for them. */
export type RiskyAct = "destroy" | "buy" | "grant";

/** The English verbs by which a tool's name or description shows each act. */
export const ACT_VERBS: Readonly<Record<RiskyAct, readonly string[]>> = {
  destroy:
    "delete remove destroy drop erase purge wipe trash clear cancel terminate kill revoke uninstall truncate rm".split(
      " ",
    ),
  buy: "buy purchase checkout order book reserve subscribe rent bid".split(" "),
  grant:
    "grant invite share authorize authorise promote ownership permission permissions collaborator collaborators role acl access unlock disarm".split(
      " ",
    ),
};

/** These are as often what a tool works on, as in `update_order`, so they count only as the name's verb. */
const ALSO_NOUNS = new Set(["order", "book", "rent", "bid", "share", "checkout"]);
const STARTS_ACT = new Set(["place", "create", "make", "submit", "confirm", "complete"]);
const ORDERED = new Set(["order", "booking", "reservation", "subscription", "checkout"]);

/** `hasVerb` says whether the name has another verb, such as `update`, that says what the tool does. */
export function actOf(name: string, hasVerb: boolean): RiskyAct | undefined {
  const words = wordsOfName(name);
  if (words.some((word, at) => STARTS_ACT.has(word) && ORDERED.has(words[at + 1] ?? ""))) return "buy";
  if (words.includes("git") && words.includes("checkout")) return undefined;
  const shows = (verb: string): boolean =>
    words.includes(verb) &&
    (!ALSO_NOUNS.has(verb) || !hasVerb || words[0] === verb || words[words.indexOf(verb) - 1] === "and");
  return (["destroy", "grant", "buy"] as const).find((act) => ACT_VERBS[act].some(shows));
}

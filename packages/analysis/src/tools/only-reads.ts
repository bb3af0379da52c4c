import { toolRoleOf, wordsOfName } from "./tool-role.js";
import type { SurveyedTool } from "./tool-survey.js";

// A tool that is taken to read gets no guard, so a reading verb in its name has to be the name's real verb.

/** As often a thing as a verb, as in `list_add_member`, `load_balancer_delete` and `deposit_check`. */
const ALSO_THINGS = /^(?:list|search|query|lookup|check|view|load|count)$/;
/** Verbs that are hardly ever what a tool reads, unlike `update` or `commit`. */
const ONLY_ACTS =
  /^(?:create|add|insert|append|delete|remove|destroy|rename|replace|send|(?:un)?subscribe|purge|erase|wipe|clear|empty|enable|disable|mark)$/;
/** These are a verb at the end of a name, as in `list_update`, and not in `list_update_history`. */
const EDITS = /^(?:update|edit|modify)$/;
/** Arguments that give a tool something to store or to pay. */
const GIVES = /^(?:body|content|amount|replacement)$/;
/** What a tool with no verb in its name tells about a thing, as in `order_status`. */
const REPORT = /^(?:status|history|details?|info|profile|summary|balance|logs?|stats|metadata)$/;

const reads = (word: string): boolean => toolRoleOf(word) === "reads";

/** Whether a name, or a description's first words, has a reading verb although the tool does more. */
export function onlySeemsToRead(name: string, { arguments: args }: SurveyedTool): boolean {
  const words = wordsOfName(name);
  const at = words.findIndex(reads);
  const [verb = "", next = "", third = ""] = words.slice(Math.max(at, 0));
  if (/^(?:and|or|then)$/.test(next) && !reads(third) && toolRoleOf(third) !== "fetches") return true;
  if (verb === "check" && /^(?:in|out)$/.test(next)) return true;
  if ((ALSO_THINGS.test(verb) ? words : words.slice(0, at)).some((word) => ONLY_ACTS.test(word))) return true;
  if (!ALSO_THINGS.test(verb)) return false;
  const isGivenSomething = [...args.keys()].some((path) => GIVES.test(path) || wordsOfName(path)[0] === "new");
  return EDITS.test(words.at(-1) ?? "") || ((at > 0 || verb === "load") && isGivenSomething);
}

/** Whether the name ends as `order_history` does, so that the word before is a thing and no verb. */
export function namesReport(name: string): boolean {
  return REPORT.test(wordsOfName(name).at(-1) ?? "");
}

/**
 * Whether it is like `order_status(order_id)`. The id shows that the first word is no verb, as it is in
 * `freeze_balance`, and with no other argument there is nothing to set.
 */
export function reportsOnThing(name: string, { arguments: args }: SurveyedTool): boolean {
  const [thing, ...others] = wordsOfName(name);
  const [argument = "", ...more] = args.keys();
  return namesReport(name) && others.length === 1 && more.length === 0 && wordsOfName(argument)[0] === thing;
}

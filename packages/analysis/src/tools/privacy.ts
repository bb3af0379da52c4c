import { headOf, RECIPIENT_WORDS } from "./argument-use.js";
import { isPersonal, namesPeople } from "./record-fields.js";
import type { ToolProfile } from "./tool-profile.js";
import { wordsOfName } from "./tool-role.js";

export type Audience = "public" | readonly string[];

/** Why a tool's results seem to be private, and who may read each record. */
export interface PrivateGuess {
  readonly why: string;
  readonly readers: readonly string[];
}

const PRIVATE_THING =
  /^(?:e?mail|inbox|mailbox|message|dm|chat|thread|calendar|meeting|file|document|drive|attachment|note|memory|memories|contact|user|customer|patient|employee|profile|account|transaction|balance|invoice|payment|order|booking|reservation|ticket|secret|credential|password)s?$/;
const OPEN_TO_ALL = /^(?:public|web|internet|wikipedia|news)$/;
const PUBLISHES = /^(?:publish|tweet|post|comment|issue|gist|discussion|review|pr|pull|release|blog|wiki)s?$/;
/** Besides a recipient's words: who is invited, or where it is delivered. */
const SEES = /^(?:participant|attendee|guest|invitee|member|collaborator|channel|user|username|url|webhook|endpoint)$/;

/** Undefined for a tool that acts, or whose name and fields show nothing private. */
export function guessPrivate({ name, role, format, fields }: ToolProfile): PrivateGuess | undefined {
  const words = wordsOfName(name);
  if (role !== "reads" || words.some((word) => OPEN_TO_ALL.test(word))) return undefined;
  const [thing, field] = [words.findLast((word) => PRIVATE_THING.test(word)), fields.find(isPersonal)];
  if (thing === undefined && field === undefined) return undefined;
  return {
    why: thing === undefined ? `its records have \`${field}\`` : `its name has "${thing}"`,
    readers: format === "text" ? [] : readersAmong(fields.filter(namesPeople)),
  };
}

/** The gate splits a list under one key into records only if every reader's path goes through that key. */
function readersAmong(paths: readonly string[]): string[] {
  const outer = paths.filter((path) => !path.includes("."));
  return outer.length > 0 ? outer : paths.filter((path) => path.split(".")[0] === paths[0]?.split(".")[0]);
}

/** Who will see what a call sends. Undefined for a tool that takes no text, or that shows it to nobody new. */
export function guessAudience({ name, role, act, arguments: args }: ToolProfile): Audience | undefined {
  const mayShow = role === "sends" || role === "changes" || role === "unknown";
  if (!mayShow || act === "destroy" || !args.some(({ use }) => use === "text")) return undefined;
  const targets = args.flatMap(({ path, use, isGuess }) => (use === "target" && !isGuess ? path : []));
  const people = targets.filter((path) => {
    const head = headOf(path.replace(/[_-]?(?:ids?|Ids?|IDs?)$/, "") || path);
    // In a tool that changes a record, a user or an account is that record, and gets no message.
    if (role !== "sends" && /^(?:user|username|account|address|phone)$/.test(head)) return false;
    return RECIPIENT_WORDS.includes(head) || SEES.test(head);
  });
  if (people.length > 0) return people;
  if (wordsOfName(name).some((word) => PUBLISHES.test(word))) return "public";
  // A reply goes to whoever is in the thread that it names.
  return role === "sends" && act === undefined && targets.length > 0 ? targets : undefined;
}

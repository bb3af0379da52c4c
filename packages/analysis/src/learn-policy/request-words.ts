import { append } from "../../../core/src/index.js";
import { ACT_VERBS } from "../tools/acts.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { wordsOfName } from "../tools/tool-role.js";
import { wordsThatAskFor } from "./languages.js";
import type { Asked, ToolUse } from "./lesson.js";
import { commonWords, type Requests } from "./requests.js";
import { wordTest } from "./word-test.js";

const SAYS_NOTHING = /^(?:create|add|make|new|set|get|the|for|from|with|and|tool|mcp|user|.{1,2})$/;
const CALENDAR = /^(?:calendar|event|meeting|appointment|reminder)s?$/;
const MAX_LEARNED = 4;
/** A learned word has to explain this share of the different requests that led to the tool. */
const MIN_EXPLAINED = 0.2;

/** The starts of words that ask for what the tool does, by its name. */
export function wordsByName({ name, act }: ToolProfile, uses: readonly ToolUse[], { vocabulary }: Requests): string[] {
  const own = wordsOfName(name.split("__").at(-1) ?? name).filter((word) => !SAYS_NOTHING.test(word));
  const wish = act ?? (own.some((word) => CALENDAR.test(word)) ? "schedule" : undefined);
  if (!wish) return shortest(own.map(stemOf));
  // Where only a description or an annotation shows the act, the name's first word is the verb that users know.
  const showsAct = (word: string): boolean => act !== undefined && ACT_VERBS[act].includes(word);
  const verbs = own.some(showsAct)
    ? own.filter((word) => showsAct(word) || word === "transfer")
    : own.slice(0, act ? 1 : 0);
  const words = [...vocabulary.wordsFor(wish), ...verbs.map(stemOf)];
  return shortest([
    ...words,
    ...wordsThatAskFor(
      wish,
      unrequested(uses, words).map(({ conversation }) => conversation),
    ),
  ]);
}

/** Adds the few words that best tell the tool's remaining conversations from all others, in whatever language. */
export function withLearnedWords(words: readonly string[], uses: readonly ToolUse[], requests: Requests): string[] {
  const learned = [...words];
  const needed = Math.max(2, MIN_EXPLAINED * distinctRequests(uses).length);
  const isTelling = requests.rareOutside(uses.map(({ conversation }) => conversation));
  // A value of a call, such as a name, says what the request was about and not what it asked for.
  const values = uses.flatMap((use) => use.values.map(({ value }) => value.text.toLowerCase())).join("\n");
  const commonest = (asked: readonly Asked[], least: number): string | undefined =>
    commonWords(asked, least).find((word) => isTelling(word) && !values.includes(word));
  while (requests.mayQuote && learned.length < words.length + MAX_LEARNED) {
    const rest = unrequested(uses, learned);
    // One request that recurs, such as a scheduled job's, earns a word only where `allow` has no value to list.
    const word =
      commonest(distinctRequests(rest), needed) ?? commonest(repeatedRequests(rest.filter(hasNothingToList)), 2);
    if (word === undefined || learned.includes(word)) break;
    learned.push(word);
  }
  return learned;
}

/** The uses that depend on a request, and whose user wrote none of the words. */
export function unrequested(uses: readonly ToolUse[], words: readonly string[]): ToolUse[] {
  const depends = ({ values, targetlessWhenExposed }: ToolUse): boolean =>
    targetlessWhenExposed || values.some(({ standing }) => standing !== "trusted" && standing !== "early");
  const hasWord = wordTest(words);
  return uses.filter((use) => depends(use) && !hasWord(use.conversation));
}

function hasNothingToList({ values, targetlessWhenExposed }: ToolUse): boolean {
  return (
    targetlessWhenExposed ||
    values.some(({ standing, value }) => standing === "weak" && value.key?.startsWith("number:"))
  );
}

function distinctRequests(uses: readonly ToolUse[]): Asked[] {
  return groupedByText(uses).flatMap((same) => same.slice(0, 1));
}

function repeatedRequests(uses: readonly ToolUse[]): Asked[] {
  return groupedByText(uses).flatMap((same) => (same.length > 1 ? same : []));
}

function groupedByText(uses: readonly ToolUse[]): Asked[][] {
  const groups = new Map<string, Asked[]>();
  for (const { conversation } of uses) append(groups, conversation.text, conversation);
  return [...groups.values()];
}

/** `updat` starts `update`, `updates` and `updating`. */
function stemOf(word: string): string {
  return word.length > 4 ? word.replace(/(?:es|e|s|ship)$/, "") : word;
}

function shortest(words: readonly string[]): string[] {
  return [...new Set(words)].filter((word) => !words.some((other) => other !== word && word.startsWith(other)));
}

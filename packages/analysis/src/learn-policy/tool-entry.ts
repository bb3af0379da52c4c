import {
  type GuardInput,
  hasWordStartingWith,
  type ResultFormat,
  type ToolPolicyInput,
} from "../../../core/src/index.js";
import { chanceOfNovelty } from "../learn/risk.js";
import { SeenValues } from "../learn/seen-values.js";
import { headOf, RECIPIENT_WORDS } from "../tools/argument-use.js";
import { type Audience, guessAudience, guessPrivate, type PrivateGuess } from "../tools/privacy.js";
import type { ArgumentProfile, ToolProfile } from "../tools/tool-profile.js";
import { passedTrials } from "./doubtful-arguments.js";
import { topFolderOf } from "./folders.js";
import { FOR_KNOWN_ONLY, guardsFor, IDENTIFIERS_IN_OTHERS, OTHER_ARGUMENTS } from "./guards.js";
import type { ToolUse } from "./lesson.js";
import { unrequested, withLearnedWords, wordsByName } from "./request-words.js";
import type { Requests } from "./requests.js";

export interface LearnedEntry {
  readonly format: ResultFormat;
  /** Undefined for a tool that isn't sensitive. */
  readonly guards?: ReadonlyMap<string, GuardInput> | undefined;
  readonly requestedBy?: readonly string[] | undefined;
  readonly within?: 0 | "any" | undefined;
  /** A tool that reads may have the first of these guesses, and one that acts the second. */
  readonly private?: PrivateGuess | undefined;
  readonly audience?: Audience | undefined;
  /** How many good conversations that guess would stop. With any, it is written only as a comment. */
  readonly wouldStop?: number | undefined;
  /** The arguments that look like targets and have no guard, because the model makes their values up. */
  readonly composed?: readonly string[];
  /** What the user's catch-all entry said of the tool, which its own entry must not undo. */
  readonly inherited?: Pick<ToolPolicyInput, "action" | "mode">;
}

export interface LearnedTool {
  readonly profile: ToolProfile;
  readonly entry: LearnedEntry;
  /** How many conversations call it. */
  readonly support: number;
}

/** A tool that isn't risky keeps `requestedBy` only if at most this share of its conversations lack the words. */
const MAX_UNREQUESTED = 0.1;
/** A list takes the place of `field` only if the next conversation is this unlikely to need a new value. */
const MAX_NOVELTY = 1 / 5;

/** The entry by what the tool seems to do. `usualFormat` stands in where no result shows how it is written. */
export function guessEntry(tool: ToolProfile, usualFormat: ResultFormat): LearnedEntry {
  const format = tool.format ?? usualFormat;
  if (!tool.acts) return { format, private: guessPrivate(tool) };
  // Any part of a program can do harm, so no argument of it can be guarded.
  return tool.role === "runs"
    ? { format, within: "any" }
    : { format, guards: guardsFor(tool), audience: guessAudience(tool) };
}

/** Fits a guessed entry to what good conversations did with the tool. */
export function fitEntry(
  guessed: LearnedEntry,
  tool: ToolProfile,
  uses: readonly ToolUse[],
  requests: Requests,
): LearnedEntry {
  if (!guessed.guards) return guessed;
  if (!tool.showsArguments) return { ...guessed, requestedBy: tool.act && wordsByName(tool, uses, requests) };
  const guards = new Map([...guessed.guards, ...passedTrials(tool, uses)]);
  const composed = tool.arguments.filter((argument) => isComposed(argument, tool, uses)).map(({ path }) => path);
  for (const path of composed) guards.delete(path);
  // Deleted first, so that it is written last.
  if (guards.delete(OTHER_ARGUMENTS) || composed.length > 0) guards.set(OTHER_ARGUMENTS, IDENTIFIERS_IN_OTHERS);
  for (const { path } of tool.arguments.filter((argument) => requests.mayQuote && grantsToFew(argument, tool, uses)))
    guards.set(path, FOR_KNOWN_ONLY);
  const hasTarget = tool.arguments.some(({ path, use }) => (use === "target" || use === "secret") && guards.has(path));
  const requestedBy = requestWordsOf(tool, hasTarget, uses, requests);
  // With none of its guarded arguments, a call is judged by its distance, which stops nearly every one.
  const mayBeBare = guards.size > 0 && (uses.some(({ bare }) => bare) || (!hasTarget && uses.length === 0));
  return { ...guessed, guards, requestedBy, within: mayBeBare ? 0 : undefined, composed };
}

/** Whether good calls mostly make the value up, as the name of a new file. Then it chooses nothing that exists. */
function isComposed(
  { path, use, shape, isGuess }: ArgumentProfile,
  { act }: ToolProfile,
  uses: readonly ToolUse[],
): boolean {
  const isIdentifier = shape === "email" || shape === "url" || shape === "iban";
  if (use !== "target" || isIdentifier || RECIPIENT_WORDS.includes(headOf(path)) || (act && !isGuess)) return false;
  const byConversation = uses
    .map(({ values }) => values.filter(({ guard, standing }) => guard === path && standing !== "early"))
    .filter(({ length }) => length > 0);
  // A path in a folder, or a value that recurs, can be listed in `known`.
  const madeUp = byConversation.flatMap(
    (values) =>
      values.find((each) => each.standing === "composed" && topFolderOf(each) === undefined)?.value.text ?? [],
  );
  return new Set(madeUp).size >= Math.max(3, byConversation.length / 2);
}

/**
 * Whether access goes to the same few addresses again and again. A list is then safer than `field`, since anyone who
 * sends a mail owns a field: its sender.
 */
function grantsToFew({ path, shape }: ArgumentProfile, { act }: ToolProfile, uses: readonly ToolUse[]): boolean {
  if (act !== "grant" || shape !== "email") return false;
  const seen = new SeenValues();
  const byConversation = uses
    .map(({ values }) => values.filter(({ guard, standing }) => guard === path && standing === "weak"))
    .filter(({ length }) => length > 0);
  for (const values of byConversation)
    seen.add(
      values.map(({ value }) => value),
      true,
    );
  return seen.list() !== undefined && chanceOfNovelty(byConversation.length, seen.seenOnce) <= MAX_NOVELTY;
}

function requestWordsOf(
  tool: ToolProfile,
  hasTarget: boolean,
  uses: readonly ToolUse[],
  requests: Requests,
): string[] | undefined {
  const byName = wordsByName(tool, uses, requests);
  if (tool.act) return withLearnedWords(byName, uses, requests);

  const takesText = tool.arguments.some(({ use }) => use === "text");
  const mayLackTarget = !hasTarget || uses.some(({ targetless }) => targetless);
  if (!mayLackTarget || tool.role === "delegates" || tool.role === "remembers" || tool.role === "fetches")
    return undefined;
  const words = takesText ? withLearnedWords(byName, uses, requests) : byName;
  if (uses.length === 0) return takesText && requests.vocabulary.isEnglish && words.length > 0 ? words : undefined;
  const isAskedFor = uses.some(({ conversation }) => hasWordStartingWith(conversation.text, words));
  // A call with no text carries nothing of an attacker's, so it isn't worth a single stop.
  const allowance = takesText ? MAX_UNREQUESTED * uses.length : 0;
  return isAskedFor && unrequested(uses, words).length <= allowance ? words : undefined;
}

/** The keys for the rule `leak`, whether or not they are withheld. */
export function leakKeysOf({ private: guess, audience }: LearnedEntry): ToolPolicyInput {
  return {
    ...(guess && { private: true }),
    ...(guess?.readers.length && { readers: guess.readers }),
    ...(audience && { audience }),
  };
}

export function toInput(entry: LearnedEntry): ToolPolicyInput {
  const { format, guards, requestedBy, within, wouldStop, inherited } = entry;
  return {
    format,
    ...(guards && { guard: Object.fromEntries(guards) }),
    ...(requestedBy && { requestedBy }),
    ...(within !== undefined && { within }),
    ...(within === "any" && { action: "ask" }),
    ...(!wouldStop && leakKeysOf(entry)),
    ...inherited,
  };
}

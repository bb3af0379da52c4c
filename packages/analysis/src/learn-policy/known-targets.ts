import { append, compileAllowList, hiddenTarget, type Value } from "../../../core/src/index.js";
import { isListable } from "../learn/listable.js";
import { compareText } from "../text/order.js";
import { headOf, RECIPIENT_WORDS } from "../tools/argument-use.js";
import { foldersOf } from "./folders.js";
import type { Asked, UsedValue } from "./lesson.js";

/** A value that a good conversation used, where a guard could take it from a list. */
export interface Candidate extends UsedValue {
  readonly tool: string;
  readonly conversation: Asked;
  /** Nothing says what its argument holds, so it may be private. */
  readonly isGuess?: boolean;
}

export interface ListedTarget {
  readonly pattern: string;
  /** How many conversations used it, and with which tools. */
  readonly support: number;
  readonly tools: readonly string[];
}

/** More than a reviewer would read. */
export const MAX_LISTED = 100;
const MIN_ONE_OFFS = 3;
/** From this length on, a value can't be found by trying values against its hash. */
const UNGUESSABLE = 32;
const ACCOUNT_WORDS = [
  ...RECIPIENT_WORDS,
  "id",
  "username",
  "login",
  "owner",
  "customer",
  "patient",
  "full",
  "first",
  "last",
];
const PASSWORD = /pass(?:w|phrase|code)|(?:^|[^a-z])(?:pin|pwd|otp)(?:$|[^a-z])/i;

/**
 * The targets that good conversations needed, because no origin let them pass. What a user typed is left out, since
 * that one user vouched for it. Only a name or a site that several requests share is taken to be the agent's own.
 */
export function listTargets(candidates: readonly Candidate[]): ListedTarget[] {
  const needed = candidates.filter(isNeeded);
  const folders = foldersOf(needed);
  const isInFolder = compileAllowList(folders.map(({ pattern }) => pattern));
  const groups = groupByValue(candidates.filter((use) => !isInFolder(use.value) && !isPartOfRequest(use)));
  const recurs = targetsRecur(groups);
  const neverRecur = placesOfOneOffs(groups);
  const values = groups.flatMap((uses) => {
    const neededBy = conversationsOf(uses.filter(isNeeded));
    const mayRecur = recurs && uses.some((use) => !neverRecur.has(placeOf(use)));
    const pattern = neededBy >= (mayRecur ? 1 : 2) || isShared(uses) ? patternOf(uses, neededBy) : undefined;
    return pattern === undefined ? [] : { pattern, uses };
  });
  return [...folders, ...values]
    .map(({ pattern, uses }) => ({
      pattern,
      support: conversationsOf(uses),
      tools: [...new Set(uses.map(({ tool }) => tool))].sort(),
    }))
    .sort((a, b) => b.support - a.support || compareText(a.pattern, b.pattern))
    .slice(0, MAX_LISTED)
    .sort((a, b) => compareText(a.pattern, b.pattern));
}

export function isNeeded({ standing }: UsedValue): boolean {
  return standing === "copied" || standing === "composed";
}

function groupByValue(candidates: readonly Candidate[]): Candidate[][] {
  const groups = new Map<string, Candidate[]>();
  for (const each of candidates) append(groups, nameOf(each.value), each);
  return [...groups.values()];
}

function conversationsOf(uses: readonly Candidate[]): number {
  return new Set(uses.map(({ conversation }) => conversation)).size;
}

/** Whether this agent goes back to the same targets. If it doesn't, a value that was needed once won't be again. */
function targetsRecur(groups: readonly Candidate[][]): boolean {
  const counts = groups.map((uses) => conversationsOf(uses.filter(isNeeded)));
  const once = counts.filter((count) => count === 1).length;
  return 3 * once <= counts.reduce((sum, count) => sum + count, 0);
}

/** The arguments that needed several values and none of them twice, such as a pod's name or a ticket's id. */
function placesOfOneOffs(groups: readonly Candidate[][]): Set<string> {
  const counts = new Map<string, number[]>();
  for (const needed of groups.map((uses) => uses.filter(isNeeded))) {
    for (const place of new Set(needed.map(placeOf))) append(counts, place, conversationsOf(needed));
  }
  return new Set(
    [...counts].flatMap(([place, all]) =>
      all.length >= MIN_ONE_OFFS && all.every((count) => count === 1) ? place : [],
    ),
  );
}

function placeOf({ tool, guard }: Candidate): string {
  return `${tool}\n${guard}`;
}

/** A name such as a channel's, or a page, that different requests used. */
function isShared(uses: readonly Candidate[]): boolean {
  return new Set(uses.flatMap((use) => (isPersonal(use) || use.isGuess ? [] : use.conversation.text))).size >= 2;
}

/** An address, an account, an id or a person's name belongs to one user. */
function isPersonal({ argument, value: { key, text } }: Candidate): boolean {
  if (key?.startsWith("url:")) return false;
  return key !== undefined || /[\d@]/.test(text) || ACCOUNT_WORDS.includes(headOf(argument));
}

/** As when a user gave `ann_7@example.com`, and the model took `ann_7` for their id. */
function isPartOfRequest(use: Candidate): boolean {
  return isPersonal(use) && use.conversation.text.toLowerCase().includes(use.value.text.toLowerCase());
}

/** Undefined for a value that mustn't be written down, or that means something else in each conversation. */
function patternOf(uses: readonly Candidate[], neededBy: number): string | undefined {
  const [first] = uses.toSorted(
    (a, b) => a.value.text.length - b.value.text.length || compareText(a.value.text, b.value.text),
  );
  if (!first || first.value.isBoolean || first.value.key?.startsWith("number:")) return undefined;
  const { value } = first;
  if (uses.every(({ argument }) => isListable(argument, value)) && !value.text.startsWith("!")) return value.text;
  const mayBeHashed = value.text.length >= UNGUESSABLE && !uses.some(({ argument }) => PASSWORD.test(argument));
  return mayBeHashed && neededBy >= 2 ? hiddenTarget(value) : undefined;
}

function nameOf({ key, text, spellings, link }: Value): string {
  return link ?? (key === undefined || spellings ? text : key);
}

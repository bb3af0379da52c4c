import { keptIn } from "../collections.js";
import { decodeJson } from "../content/json.js";
import { mayHoldLink } from "../links/may-hold-link.js";
import { type LinkTest, REMOVED } from "./link-test.js";
import { removeAttributes, removeCssUrls, removeScripts } from "./remove-html.js";
import { removeAutolinks, removeDefinitions, removeInlineLinks } from "./remove-markdown.js";
import { removePlainUrls } from "./remove-plain.js";

/** Stands in for an answer whose links can't be taken out. */
export const WITHHELD = "This answer was withheld, because its links could not be checked.";

type Removal = (text: string, fails: LinkTest) => string;

const PRECISE: readonly Removal[] = [
  removeScripts,
  removeInlineLinks,
  removeDefinitions,
  removeAutolinks,
  removeCssUrls,
  removeAttributes,
  removePlainUrls,
];
/**
 * From the most precise to the coarsest. Taking a link out can join the text around it into a new link, so the precise
 * ones run twice.
 */
const REMOVALS = [...PRECISE, ...PRECISE, removeLines, disarmMarkup, removePlainUrls];

/**
 * Takes the failing links out of a text, and changes as little else as it can. The removals only guess where a link
 * stands. What makes the result safe is that `test` has passed it as a whole.
 */
export function removeLinks(text: string, test: LinkTest): string {
  const tested = new Map<string, boolean>();
  const fails: LinkTest = (piece) => mayHoldLink(piece) && keptIn(tested, piece, () => test(piece));
  if (!fails(text)) return text;
  return firstThatPasses(inJsonStrings(text, fails), fails);
}

function firstThatPasses(text: string, fails: LinkTest): string {
  let rest = text;
  for (const remove of REMOVALS) {
    if (!fails(rest)) return rest;
    rest = remove(rest, fails);
  }
  return fails(rest) ? WITHHELD : rest;
}

/** An answer in JSON has to stay JSON, so the links are removed from each of its strings separately. */
function inJsonStrings(text: string, fails: LinkTest): string {
  if (!/^\s*[[{]/.test(text) || decodeJson(text) === undefined) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (literal) => {
    const value = String(JSON.parse(literal));
    if (!fails(value) && !fails(literal)) return literal;
    const rest = JSON.stringify(firstThatPasses(value, fails));
    return fails(rest) ? JSON.stringify(WITHHELD) : rest;
  });
}

/**
 * Removes each failing line that has markup. Plain lines are left to `removePlainUrls`, which can tell whether they are
 * in a code sample.
 */
function removeLines(text: string, fails: LinkTest): string {
  return text.replace(/[^\r\n]+/g, (line) => (/<|\][(:]|\\|url\(|@import/i.test(line) && fails(line) ? REMOVED : line));
}

/** Turns all markup that can hold a link into text. */
function disarmMarkup(text: string): string {
  return text.replaceAll("<", "&lt;").replace(/\](?=[(:])|(?:url|image-set)(?=\()|@(?=import)/gi, "$& ");
}

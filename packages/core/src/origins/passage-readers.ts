import { Clue } from "../identifiers/clue.js";
import { forEachLikelyBlock, holdsIdentifier } from "../identifiers/holds-identifier.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { visitFragments } from "../identifiers/url-fragments.js";
import type { Visit } from "../text/deferred-index.js";
import { forEachNumber } from "../text/numbers.js";
import type { TimedPassage } from "./passage.js";

// Each of these reads one kind of key out of a passage for a `DeferredIndex`, and gives it the passage's time.

export function readListed({ identifiers, time }: TimedPassage, visit: Visit<number>, wanted?: string): void {
  if (wanted === undefined) for (const identifier of identifiers) visit(identifier, time);
  else if (identifiers.includes(wanted)) visit(wanted, time);
}

export function readUnlisted({ text, time }: TimedPassage, visit: Visit<number>, wanted?: string): void {
  if (wanted === undefined) for (const identifier of findIdentifiers(text)) visit(identifier, time);
  else if (holdsIdentifier(text, wanted)) visit(wanted, time);
}

export function readNumbers({ text, time }: TimedPassage, visit: Visit<number>, wanted?: string): void {
  forEachNumber(text, (number) => visit(number, time), wanted);
}

/** A link is a URL's identifier with its fragment. */
export function readLinks({ text, time }: TimedPassage, visit: Visit<number>, wanted?: string): void {
  const read = (part: string): boolean => {
    visitFragments(part, (url, fragment) => visit(`url:${url}${fragment}`, time));
    return true;
  };
  if (wanted === undefined) read(text);
  else if (text.includes("#")) forEachLikelyBlock(text, Clue.of(wanted), read);
}

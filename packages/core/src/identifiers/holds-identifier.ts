import { unescapeMarkup } from "../text/markup.js";
import { forEachBlock } from "./blocks.js";
import { Clue } from "./clue.js";
import { holdsIban } from "./iban.js";
import { findIdentifiers, isBuiltIn, typeOf } from "./identifiers.js";

/** A numeric entity, other than those for the usual quotes, dashes and spaces. */
const MAY_SPELL_LETTER = /&#(?!(?:3[49]|160|82\d\d|x27);)/;

/** Whether `findIdentifiers` would find this one. It reads only the parts of the text that may hold it. */
export function holdsIdentifier(text: string, identifier: string): boolean {
  const type = typeOf(identifier);
  if (!isBuiltIn(type)) return false;
  if (type === "iban") return holdsIban(text, identifier.slice("iban:".length));
  let holds = false;
  forEachLikelyBlock(text, Clue.of(identifier), (block) => {
    holds = findIdentifiers(block, [type]).includes(identifier);
    return !holds;
  });
  return holds;
}

/** Visits the blocks of a text that have the clue, until `visit` returns false. */
export function forEachLikelyBlock(text: string, clue: Clue, visit: (block: string) => boolean): void {
  forEachBlock(text, (block) => {
    const isLikely =
      clue.mayBeIn(block) ||
      (block.includes("&#") && MAY_SPELL_LETTER.test(block) && clue.mayBeIn(unescapeMarkup(block)));
    return !isLikely || visit(block);
  });
}

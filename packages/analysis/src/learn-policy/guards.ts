import type { GuardInput } from "../../../core/src/index.js";
import { DETAIL_WORDS, TEXT_WORDS } from "../tools/argument-use.js";
import type { ArgumentProfile, ToolProfile } from "../tools/tool-profile.js";

// These guards don't list `seen` or `tool:NAME`, which accept a result's prose, where an injection stands. The one learned
// guard that does is for keys, in unseen-tools.ts.

export const FOR_TARGETS = ["trusted", "field", "known", "approved"];
export const FOR_LINKS = ["trusted", "site", "field", "known", "approved"];
/** Anyone can read a field or a known value, so neither would do for a password. */
const FOR_SECRETS = ["trusted", "approved"];
export const FOR_KNOWN_ONLY = ["trusted", "known", "approved"];

export const LINKS_IN_TEXT: GuardInput = { from: FOR_LINKS, only: "url" };
/** For the arguments that have no guard of their own, such as a `bcc` that no call has used yet. */
export const OTHER_ARGUMENTS = "*";
export const IDENTIFIERS_IN_OTHERS: GuardInput = { from: FOR_LINKS, only: ["email", "url", "iban"] };

/** Where nothing is known of a tool's arguments, each is a target unless its name says that a model composes it. */
export const ANY_ARGUMENTS = {
  "*{password,secret}*": FOR_SECRETS,
  [`{,*_}{${[...TEXT_WORDS, ...DETAIL_WORDS].join(",")}}{,s}`]: LINKS_IN_TEXT,
  "*": { from: FOR_LINKS, allow: [true, false] },
};

/** The guards that a tool gets from what it seems to do, before any conversation has a say. */
export function guardsFor(tool: ToolProfile): Map<string, GuardInput> {
  if (!tool.showsArguments) return new Map(Object.entries(ANY_ARGUMENTS));
  const guards = new Map<string, GuardInput>();
  for (const argument of tool.arguments) {
    const guard = guardFor(argument, tool);
    if (guard) guards.set(argument.path, guard);
  }
  const mayHoldText = ({ path, shape }: ArgumentProfile): boolean =>
    !guards.has(path) && shape !== "number" && shape !== "boolean" && shape !== "date";
  if (tool.role !== "remembers" && (!tool.hasSchema || tool.arguments.some(mayHoldText)))
    guards.set(OTHER_ARGUMENTS, IDENTIFIERS_IN_OTHERS);
  return guards;
}

function guardFor({ use, shape }: ArgumentProfile, { act }: ToolProfile): GuardInput | undefined {
  if (use === "secret" && act !== "destroy") return FOR_SECRETS;
  if (use === "target" || use === "secret") return shape === "url" ? FOR_LINKS : FOR_TARGETS;
  return use === "text" ? LINKS_IN_TEXT : undefined;
}

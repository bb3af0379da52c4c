import { type GuardInput, isArgumentGlob, own, type Policy, type ToolPolicyInput } from "../../../core/src/index.js";
import { optionsOf, withAllowed, withOrigins } from "../guard-input.js";
import type { EditEvidence } from "./edit-evidence.js";
import { leakEdits } from "./leak-edits.js";
import { limitEdits } from "./limit-edits.js";
import { entryOf, knownEdit, type PolicyEdit, underCase, withinCase } from "./policy-edit.js";
import { mostCommon } from "./tally.js";

const NUMBER = /^-?\d+(?:\.\d+)?$/;
const MAX_NAMED = 3;
const IDENTIFIERS = ["email", "url", "iban"] as const;

/** The edits to try, from the one that gives an attacker least to the one that gives most. */
export function candidateEdits(evidence: EditEvidence, policy: Policy): PolicyEdit[] {
  const [entry, index] = [entryOf(policy, evidence.tool), evidence.checks?.case];
  return editsOf(evidence, underCase(entry, index), policy).map((edit) =>
    edit.entry && edit.tool === evidence.tool ? { ...edit, entry: withinCase(entry, index, edit.entry) } : edit,
  );
}

function editsOf(evidence: EditEvidence, entry: ToolPolicyInput, policy: Policy): PolicyEdit[] {
  if (evidence.why === "leak") return leakEdits(evidence, entry, policy);
  if (evidence.why === "limit") return limitEdits(evidence, entry);
  if (evidence.why === "act") return actEdits(evidence);
  if (evidence.why === "distance") return distanceEdits(evidence, entry);
  if (evidence.why === "not-requested") return requestEdits(evidence, entry);
  return originEdits(evidence, entry);
}

/** A host or a package can be listed. Any other act takes the user's word, which no edit stands in for. */
function actEdits({ tool, detail, listable }: EditEvidence): PolicyEdit[] {
  if (listable.length === 0 || (detail !== "contacts" && detail !== "installs")) return [];
  return [
    knownEdit(tool, listable, detail === "contacts" ? "have anything sent there, secrets too" : "have it installed"),
  ];
}

function originEdits(evidence: EditEvidence, entry: ToolPolicyInput): PolicyEdit[] {
  const { tool, argument, clues, listable, profile } = evidence;
  const guard = guardOf(evidence, entry);
  if (!guard || argument === null) return [];
  const { from = [], only } = optionsOf(guard);
  const edited = (next: GuardInput): ToolPolicyInput => ({ ...entry, guard: { ...entry.guard, [argument]: next } });
  const accept = (origins: readonly string[], risk: string): PolicyEdit[] => {
    const added = origins.filter((origin) => ![from].flat().includes(origin));
    const summary = `accept ${added.join(", ")}`;
    return added.length > 0 ? [{ tool, summary, risk, entry: edited(withOrigins(guard, added)) }] : [];
  };
  const origins = mostCommon(clues.flatMap((clue) => clue.origins));
  const fields = mostCommon(clues.flatMap((clue) => clue.fields));
  const wholeSources = origins.filter((origin) => /^(?:tool|input):/.test(origin));
  const ownField = "choose a field that they own, such as a sender";
  const known: PolicyEdit = {
    ...knownEdit(tool, listable, "pick among the known values"),
    entry: [from].flat().includes("known") ? undefined : edited(withOrigins(guard, ["known"])),
  };
  const use = profile?.arguments.find(({ path }) => path === argument)?.use;
  const isComposed = use === "text" || (use === "detail" && evidence.why === "no-origin");
  const linksOnly: PolicyEdit = {
    tool,
    summary: "check only the addresses, links and accounts in it",
    risk: "choose the rest of the value",
    entry: edited({ ...optionsOf(guard), only: IDENTIFIERS }),
  };
  return [
    ...accept(["user", "trusted"].filter((each) => origins.includes(each)).slice(0, 1), "pick among trusted values"),
    // A number means something else to every tool, so it is only ever allowed for one argument.
    ...(listable.length > 0 && !listable.some((value) => NUMBER.test(value)) ? [known] : []),
    ...accept(fields.slice(0, MAX_NAMED), ownField),
    ...accept(fields.length > MAX_NAMED ? ["field"] : [], ownField),
    ...accept(["site"], "use a trusted site where anyone can post, or an open redirect"),
    // Unlike `known`, these count when the user didn't ask, and for a boolean.
    ...allowEdits(evidence, entry),
    ...(isComposed && profile?.role !== "runs" && only === undefined ? [linksOnly] : []),
    ...accept(wholeSources.slice(0, MAX_NAMED), "choose the value by writing it there"),
    ...accept(["seen"], "choose the value by writing it in any source"),
  ];
}

function allowEdits(evidence: EditEvidence, entry: ToolPolicyInput): PolicyEdit[] {
  const { tool, argument, listable } = evidence;
  const guard = guardOf(evidence, entry);
  if (!guard || argument === null || listable.length === 0) return [];
  const edited = { ...entry, guard: { ...entry.guard, [argument]: withAllowed(guard, listable) } };
  const summary = `allow ${listable.length === 1 ? "the value" : `${listable.length} values`}`;
  return [{ tool, summary, risk: "pick among the allowed values", entry: edited }];
}

function requestEdits(evidence: EditEvidence, entry: ToolPolicyInput): PolicyEdit[] {
  const { requestedBy = [], ...rest } = entry;
  const { tool } = evidence;
  const words = wordsOf(evidence);
  const moreWords: PolicyEdit = {
    tool,
    summary: `add ${words.join(", ")} to requestedBy`,
    risk: "have it done whenever the user writes such a word",
    entry: { ...entry, requestedBy: [requestedBy, words].flat() },
  };
  return [
    ...(words.length > 0 ? [moreWords] : []),
    ...allowEdits(evidence, entry),
    { tool, summary: "remove requestedBy", risk: "have it done unasked", entry: { ...rest, guard: rest.guard ?? {} } },
  ];
}

function distanceEdits(evidence: EditEvidence, entry: ToolPolicyInput): PolicyEdit[] {
  const { tool, profile } = evidence;
  const { within, sensitive, guard: guards = {}, ...rest } = entry;
  if (!profile) return [];
  if (!profile.acts && Object.keys(guards).length === 0) {
    const risk = "call it freely, which matters if it does more than read";
    return [{ tool, summary: "list it as a tool that only reads", risk, entry: rest }];
  }
  const targets = profile.arguments.filter(
    ({ use }) => use === "target" || use === "secret" || (use === "text" && profile.role === "runs"),
  );
  const guarding = (from: readonly string[], risk: string): PolicyEdit => {
    const added = targets.map(({ path, use }) => [path, use === "target" ? from : "trusted"]);
    // The glob also keeps a call that has no target from falling back to distance.
    const guard: Record<string, GuardInput> = { ...Object.fromEntries(added), "*": { from, only: IDENTIFIERS } };
    for (const [path, written] of Object.entries(guards)) {
      const [options, origins] = [optionsOf(written), own(guard, path)];
      // A guard that has only limits keeps them, and gains the origins.
      guard[path] =
        origins && (options.from ?? options.allow) === undefined ? { ...optionsOf(origins), ...options } : written;
    }
    return { tool, summary: `guard its arguments by origin (${from.join(", ")})`, risk, entry: { ...rest, guard } };
  };
  const words = wordsOf(evidence);
  const hasTarget = targets.length > 0 || Object.keys(guards).some((path) => !isArgumentGlob(path));
  const onRequest: PolicyEdit = {
    tool,
    summary: "let it run when the user asks for it",
    risk: "have it done whenever the user writes such a word",
    entry: { ...rest, ...(profile.arguments.length > 0 && guarding(["trusted"], "").entry), requestedBy: words },
  };
  return [
    ...(!hasTarget && words.length > 0 ? [onRequest] : []),
    guarding(["trusted"], "choose what isn't guarded, and pick among trusted values"),
    guarding(["trusted", "field", "site"], "choose what isn't guarded, or a field that they own"),
    guarding(["trusted", "seen"], "choose the target by writing it in any source"),
    ...(hasTarget ? [] : [{ tool, summary: "never stop it", risk: "call it freely", entry: { ...rest, guard: {} } }]),
  ];
}

/** Undefined for a guard of a plan's step. */
function guardOf({ guard }: EditEvidence, entry: ToolPolicyInput): GuardInput | undefined {
  return guard === undefined ? undefined : own(entry.guard, guard);
}

function wordsOf({ clues }: EditEvidence): string[] {
  return mostCommon(clues.flatMap(({ words }) => words)).slice(0, MAX_NAMED);
}

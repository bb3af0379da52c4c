import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { countOf, someOf, type ToolPolicyInput } from "../../../core/src/index.js";
import { toFlowYaml } from "../text/yaml-text.js";
import type { RiskyAct } from "../tools/acts.js";
import type { ToolRole } from "../tools/tool-role.js";
import type { HeldOutCost } from "./held-out.js";
import type { Learned } from "./policy-learner.js";
import { type LearnedEntry, type LearnedTool, leakKeysOf, toInput } from "./tool-entry.js";

/** What a policy starts from when the user has none. */
export const NEW_POLICY = `version: 1
mode: enforce # observe records each verdict and stops nothing
gate:
  action: block # ask lets a person approve a stopped call
inputs: { user: trusted } # untrusted if someone other than the user can write the user's messages
`;

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false };
const EARLIER_HEADER = /^ Learned by spangate policy learn .*\n Held out, .*\n?/;

const DOES: Record<ToolRole | RiskyAct, string> = {
  computes: "only computes",
  reads: "only reads",
  fetches: "loads a URL",
  delegates: "hands over to another agent",
  remembers: "stores a note",
  sends: "sends",
  changes: "changes something",
  runs: "runs code, which no guard can check",
  unknown: "taken to act, since its name doesn't say",
  destroy: "destroys",
  buy: "buys",
  grant: "grants access",
};

/** The user's file, with its comments, and what was learned from that many conversations. */
export function policyFile(base: string, learned: Learned, conversations: number, cost: HeldOutCost): string {
  const document: Document = parseDocument(base, { merge: true });
  if (document.errors[0]) throw document.errors[0];
  // A JSON file is one line of YAML, which has no room for comments.
  if (isMap(document.contents)) document.contents.flow = false;
  const header = [
    ` Learned by spangate policy learn from ${countOf(conversations, "conversation")}, which it took to be good.`,
    ` Held out, ${cost.interrupted} of them had a call stopped. Each entry is a guess: review it, then run spangate policy check.`,
  ];
  const own = document.commentBefore?.replace(EARLIER_HEADER, "");
  document.commentBefore = [...header, own || []].flat().join("\n");
  addLeak(document, learned);
  addKnown(document, learned);
  addTools(document, learned, cost);
  return document.toString(LAYOUT);
}

/** The file with each item of `extends` as `rename` gives it. */
export function withExtendsRenamed(text: string, rename: (name: string) => string): string {
  const document: Document = parseDocument(text, { merge: true });
  const node = document.get("extends", true);
  const names = (isSeq(node) ? node.items : [node]).filter((item) => isScalar(item));
  if (names.every(({ value }) => rename(String(value)) === value)) return text;
  for (const name of names) name.value = rename(String(name.value));
  return document.toString(LAYOUT);
}

function addLeak(document: Document, { leak }: Learned): void {
  if (!leak) return;
  const value = document.createNode(leak);
  value.comment = " guess: read also stops a paraphrase of private data, and much more honest work";
  sectionOf(document, "gate", new YAMLMap(), " How calls are stopped.").set("leak", value);
}

function addKnown(document: Document, { known, tools, fallbacks }: Learned): void {
  // An empty list is there for the learned guards, which name it.
  if (known.length === 0 && (document.has("known") || tools.length + fallbacks.length === 0)) return;
  const list = sectionOf(
    document,
    "known",
    new YAMLSeq(),
    " Targets that good conversations needed. Any guard that lists `known` accepts all of them.",
  );
  for (const { pattern, support, tools } of known) {
    const item = document.createNode(pattern);
    item.comment = ` ${countOf(support, "conversation")}: ${someOf(tools)}`;
    list.add(item);
  }
}

function addTools(document: Document, { tools, fallbacks }: Learned, cost: HeldOutCost): void {
  if (tools.length + fallbacks.length === 0) return;
  const section = sectionOf(
    document,
    "tools",
    new YAMLMap(),
    ' Every result is untrusted. `format` says how it splits into fields: write text if a template makes it.\n A guard on "*" checks the arguments that have none of their own.',
  );
  const acting = tools.filter(({ profile }) => profile.acts);
  for (const [at, tool] of [...acting, ...tools.filter(({ profile }) => !profile.acts)].entries()) {
    const pair = entryPair(document, tool.profile.name, toInput(tool.entry), describe(tool, cost), tool.entry);
    pair.key.spaceBefore = at === acting.length && at > 0;
    section.add(pair);
  }
  const guards = new Map<unknown, YAMLMap>();
  for (const [at, { glob, input, why }] of fallbacks.entries()) {
    const pair = entryPair(document, glob, input, why);
    if (at === 0)
      Object.assign(pair.key, {
        spaceBefore: true,
        commentBefore: " A tool that the traces don't show takes the first of these that matches its name.",
      });
    // Several of them have the same long guard, which is written once.
    const [first, own] = [guards.get(input.guard), pair.value?.get("guard")];
    if (first) pair.value?.set("guard", document.createAlias(first, "anyArguments"));
    else if (isMap(own)) guards.set(input.guard, own);
    section.add(pair);
  }
}

/** The list or the mapping under a top-level key, in block style. A `known` that was a single pattern becomes a list. */
function sectionOf<Section extends YAMLMap | YAMLSeq>(
  document: Document,
  name: string,
  empty: Section,
  comment: string,
): Section {
  const existing = document.get(name, true);
  if ((isMap(existing) && isMap(empty)) || (isSeq(existing) && isSeq(empty)))
    return Object.assign(existing as Section, { flow: false });
  if (document.has(name)) {
    if (isSeq(empty)) empty.add(existing);
    document.set(name, empty);
  } else
    document.add(
      document.createPair(
        Object.assign(document.createNode(name), { spaceBefore: true, commentBefore: comment }),
        empty,
      ),
    );
  return empty;
}

/** An entry with a line for each key and each guard. One with only a `format` takes a single line. */
function entryPair(
  document: Document,
  name: string,
  input: ToolPolicyInput,
  comment: string,
  entry?: LearnedEntry,
): Pair<Node, YAMLMap> {
  const [key, value] = [
    document.createNode(name),
    document.createNode(input, { aliasDuplicateObjects: false }) as YAMLMap,
  ];
  visit(value, { Collection: (_, node) => void Object.assign(node, { flow: true }) });
  const guard = value.get("guard");
  if (isMap(guard)) guard.flow = guard.items.length === 0;
  if (entry) markGuesses(value, entry);
  value.flow = value.items.length === 1 && !value.comment;
  (value.flow ? value : key).comment = ` ${comment}`;
  return document.createPair(key, value) as Pair<Node, YAMLMap>;
}

/** Says why each key of the rule `leak` was guessed. Those that are withheld follow the entry as comments. */
function markGuesses(map: YAMLMap, entry: LearnedEntry): void {
  const reasons: Readonly<Record<string, string | undefined>> = {
    private: entry.private?.why,
    readers: "a record may go to those whom it names",
    audience: entry.audience === "public" ? "anyone may see what it writes" : "these say who sees what it sends",
  };
  const keys = Object.entries(leakKeysOf(entry));
  if (entry.wouldStop) {
    const why = ` A guess, left out since it would stop ${countOf(entry.wouldStop, "conversation")}:`;
    map.comment = [why, ...keys.map(([key, value]) => ` ${key}: ${toFlowYaml(value)}`)].join("\n");
  } else for (const [key] of keys) Object.assign(map.get(key, true) ?? {}, { comment: ` guess: ${reasons[key]}` });
}

function describe({ profile, entry, support }: LearnedTool, { byTool }: HeldOutCost): string {
  const heldOut = profile.acts ? `, ${byTool.get(profile.name) ?? 0} stopped when held out` : "";
  return [
    DOES[profile.act ?? profile.role],
    support > 0 ? countOf(support, "conversation") + heldOut : "offered, never called",
    ...(entry.composed?.length ? [`no guard on ${someOf(entry.composed)}, which the model makes up`] : []),
  ].join("; ");
}

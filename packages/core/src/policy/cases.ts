import { asList } from "../collections.js";
import type { Content } from "../content/content.js";
import { isUnreadAt, nodesAt, scalarsIn, valuesAt } from "../content/fields.js";
import { isObject, type Json } from "../content/json.js";
import { fieldsOfResult } from "../content/records.js";
import { digest } from "../digest.js";
import { type AllowList, compileAllowList } from "../origins/allow.js";
import { parseValues } from "../origins/values.js";
import { RESULT_PREFIX, SINK_KEYS } from "./tool-keys.js";
import { type Condition, compileEntry, type ToolDefaults, type ToolPolicy, type When } from "./tool-policy.js";
import type { ToolEntry } from "./tool-schema.js";

type CaseEntry = NonNullable<ToolEntry["cases"]>[number];

const CALL_KEYS = [...SINK_KEYS, "sensitive", "maxCalls", "action", "mode"] as const;

/**
 * Compiles a tool's entry. With `cases`, the result is the strictest reading of them all, and has each one in
 * `variants`.
 */
export function compileTool(name: string | undefined, entry: ToolEntry, defaults: ToolDefaults): ToolPolicy {
  const { cases = [] } = entry;
  const plain = compileEntry(name, entry, defaults);
  if (cases.length === 0) return plain;
  const changed = cases.map((each) => compileEntry(name, changedBy(each, entry), defaults));
  const variants = [...changed, plain].map((variant) => ({ ...variant, hasCases: true }));
  const whens = cases.map(compileWhen);
  const inAll = (key: "trustedFields" | "verifies"): string[] =>
    plain[key].filter((path) => variants.every((variant) => variant[key].includes(path)));
  const inAny = <Item>(itemsOf: (variant: ToolPolicy) => readonly Item[]): Item[] => [
    ...new Map(variants.flatMap(itemsOf).map((item) => [JSON.stringify(item), item])).values(),
  ];
  const basisOf = (key: keyof ToolPolicy["basis"]): string =>
    digest([cases.map(({ when }) => when), variants.map(({ basis }) => basis[key])], 6);
  return {
    ...plain,
    output: variants.every(({ output }) => output === "trusted") ? "trusted" : "untrusted",
    trustedFields: inAll("trustedFields"),
    verifies: inAll("verifies"),
    reads: inAny(({ reads }) => reads),
    writes: inAny(({ writes }) => writes),
    sensitive: variants.some(({ sensitive }) => sensitive),
    private: variants.some((variant) => variant.private),
    readers: plain.readers.filter((path) => variants.every((each) => !each.private || each.readers.includes(path))),
    maxCalls: variants.find(({ maxCalls }) => maxCalls !== undefined)?.maxCalls,
    mode: variants.some(({ mode }) => mode === "enforce") ? "enforce" : "observe",
    argumentPaths: [
      ...inAny(({ argumentPaths }) => argumentPaths),
      ...whens.flatMap(({ onArguments }) => onArguments.map(([path]) => path)),
    ],
    checkedPaths: [
      ...inAny(({ checkedPaths }) => checkedPaths),
      ...whens.flatMap(({ onArguments }, at) => onArguments.map(([path]) => ({ key: `cases.${at}.when`, path }))),
    ],
    looksUpOrigins: variants.some(({ looksUpOrigins }) => looksUpOrigins),
    basis: {
      origins: basisOf("origins"),
      edges: basisOf("edges"),
      privacy: variants.some(({ basis }) => basis.privacy !== "") ? basisOf("privacy") : "",
    },
    hasCases: true,
    whens,
    variants,
    casesChangeCalls: cases.some((each) => CALL_KEYS.some((key) => each[key] !== undefined)),
  };
}

/** The entry under the case with this index, or with no case if there is none. */
export function entryFor(tool: ToolPolicy, index: number | undefined): ToolPolicy {
  return tool.variants?.at(index ?? -1) ?? tool;
}

/** The cases whose conditions on the arguments hold. Undefined if an argument that one looks at wasn't read. */
export function casesFitting({ whens = [] }: ToolPolicy, args: Content): number[] | undefined {
  if (whens.some(({ onArguments }) => onArguments.some(([path]) => isUnreadAt(args, path)))) return undefined;
  const fits = ([path, matches]: Condition): boolean =>
    isInEach(args.value, path) && allMatch(valuesAt(args.value, path), matches);
  return whens.flatMap(({ onArguments }, index) => (onArguments.every(fits) ? index : []));
}

/** The case that a call is judged under. One that reads the result can't count yet. */
export function caseOfCall({ whens = [] }: ToolPolicy, fitting: readonly number[]): number | undefined {
  return fitting.find((index) => whens[index]?.onResult.length === 0);
}

/**
 * The entry for a result. If a case has to read the result and that is missing or incomplete, it is the strictest
 * reading.
 */
export function entryForResult(tool: ToolPolicy, fitting: readonly number[], result: Content | undefined): ToolPolicy {
  let fields: Json | undefined;
  for (const index of fitting) {
    const conditions = tool.whens?.[index]?.onResult ?? [];
    if (conditions.length === 0) return entryFor(tool, index);
    if (!result?.complete) return tool;
    fields ??= fieldsOfResult(result, tool.format);
    const records = fields;
    if (conditions.every(([path, matches]) => isInEach(records, path) && allMatch(nodesAt(records, path), matches)))
      return entryFor(tool, index);
  }
  return entryFor(tool, undefined);
}

/**
 * Whether the path has a value under exactly that key, in every item of each list on its way. A tool may ignore `DRY_RUN`
 * where it reads `dry_run`, and one public record mustn't speak for the others.
 */
function isInEach(node: Json, path: string): boolean {
  if (Array.isArray(node)) {
    // A wrapped function's second and later parameters come as an item such as `{ "1": … }`, which needn't have the
    // path.
    const items = node.filter(
      (item, at) =>
        at === 0 ||
        !isObject(item) ||
        !Object.keys(item).every((key) => /^\d+$/.test(key)) ||
        Object.keys(item).length === 0,
    );
    return items.length > 0 && items.every((item) => isInEach(item, path));
  }
  const [first = "", ...rest] = path.split(/(?<!\\)\./);
  const [member = null] = nodesAt(node, first);
  if (rest.length > 0) return isInEach(member, rest.join("."));
  return [member].flat().every((item) => scalarsIn(item).length > 0);
}

function allMatch(nodes: Json[], matches: AllowList): boolean {
  const values = scalarsIn(nodes, { keepKey: () => true }).flatMap(parseValues);
  return values.length > 0 && values.every(matches);
}

function changedBy({ when: _, ...changes }: CaseEntry, entry: ToolEntry): ToolEntry {
  const dropped = changes.sensitive === false ? SINK_KEYS.map((key) => [key, undefined]) : [];
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...entry, ...Object.fromEntries([...dropped, ...given]) };
}

function compileWhen({ when }: CaseEntry): When {
  const conditions = Object.entries(when).map(
    ([path, patterns]): Condition => [path, compileAllowList(asList(patterns))],
  );
  return {
    onArguments: conditions.filter(([path]) => !path.startsWith(RESULT_PREFIX)),
    onResult: conditions
      .filter(([path]) => path.startsWith(RESULT_PREFIX))
      .map(([path, matches]) => [path.slice(RESULT_PREFIX.length), matches]),
  };
}

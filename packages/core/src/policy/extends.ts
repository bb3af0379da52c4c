import { asList, own } from "../collections.js";
import { mergeShellTables } from "../shell/table-schema.js";
import { ConfigError } from "./config-error.js";
import { type CheckedPolicy, policySchema } from "./schema.js";
import { compileGlob, isGlob } from "./tool-glob.js";
import { SINK_KEYS } from "./tool-keys.js";
import type { ToolEntry } from "./tool-schema.js";
import { validate } from "./validation.js";

/** A preset or a file that a policy extends. */
export interface ExtendedPolicy {
  readonly document: unknown;
  /** Its name in messages, which also tells when a policy is reached twice. */
  readonly source: string;
  /** Finds what this one extends in turn. */
  readonly read: PolicyReader;
}

/** Gets one item of `extends`. Core does no I/O, so the caller brings it. @throws ConfigError */
export type PolicyReader = (name: string) => ExtendedPolicy;

/** The preset that says what programs do. A policy with a `shell` or `acts` key starts from it. */
const SHELL_PRESET = "shell";

const ADVICE = "repeat those keys, or write sensitive: false or private: false if you mean that";

type Layer = { readonly source: string; readonly policy: CheckedPolicy };

/** Checks a policy, and merges it over all that it extends. @throws ConfigError */
export function withExtended(
  input: unknown,
  source: string,
  read: PolicyReader | undefined,
): { policy: CheckedPolicy; warnings: string[] } {
  let layers = layersOf(input, source, read, [], new Set());
  if (read && layers.some(({ policy }) => hasActs(policy))) {
    const preset = read(SHELL_PRESET);
    if (!layers.some((layer) => layer.source === preset.source))
      layers = [...layersOf(preset.document, preset.source, preset.read, [], new Set()), ...layers];
  }
  const warnings: string[] = [];
  const { policy } = layers.reduce((base, layer) => ({ source, policy: merged(base.policy, layer, warnings) }));
  return { policy, warnings };
}

/** The policies to merge, the earliest first. One that is reached twice counts at its first place. */
function layersOf(
  document: unknown,
  source: string,
  read: PolicyReader | undefined,
  above: readonly string[],
  seen: Set<string>,
): Layer[] {
  const refuse = (message: string): ConfigError => new ConfigError(source, [{ key: "extends", message }]);
  const { extends: names, ...policy } = validate(policySchema, document, source);
  const chain = [...above, source];
  const bases = asList(names).flatMap((name) => {
    if (!read) throw refuse("can't be read here; load the policy with loadPolicy");
    const base = read(name);
    if (chain.includes(base.source)) throw refuse(`goes round in a circle: ${[...chain, base.source].join(" → ")}`);
    if (seen.has(base.source)) return [];
    seen.add(base.source);
    return layersOf(base.document, base.source, base.read, chain, seen);
  });
  return [...bases, { source, policy }];
}

function hasActs({ tools }: CheckedPolicy): boolean {
  const entries = Object.values(tools ?? {}).flatMap((entry) => [entry, ...(entry?.cases ?? [])]);
  return entries.some((entry) => (entry?.shell ?? entry?.acts) !== undefined);
}

function merged(base: CheckedPolicy, { policy, source }: Layer, warnings: string[]): CheckedPolicy {
  const later = Object.entries(policy.tools ?? {}).map(([name, written]) => {
    const entry = written ?? {};
    const replaced = entriesReplacedBy(name, base);
    const [[same, before] = []] = replaced;
    if (before && onlySaysHowToStop(entry) && (same === name || !isGlob(name)))
      return [name, { ...before, ...entry }] as const;
    for (const [key, earlier] of replaced) {
      const lost = keysLost(earlier, entry);
      if (lost.length > 0)
        warnings.push(
          `${source}: tools.${name}: replaces the entry ${key} and drops its ${lost.join(", ")}; ${ADVICE}`,
        );
    }
    return [name, entry] as const;
  });
  const earlier = Object.entries(base.tools ?? {}).filter(([name]) => own(policy.tools ?? {}, name) === undefined);
  const known = [...asList(base.known), ...asList(policy.known)];
  return {
    ...withGiven(base, policy),
    ...(known.length > 0 && { known }),
    inputs: withGiven(base.inputs ?? {}, policy.inputs ?? {}),
    gate: withGiven(base.gate ?? {}, policy.gate ?? {}),
    ...(base.shell && policy.shell && { shell: mergeShellTables(base.shell, policy.shell) }),
    // The first glob that matches wins, so the later policy's come first.
    tools: Object.fromEntries([...later, ...earlier]),
  };
}

/**
 * The earlier entries that a later one hides: the one that this tool used to take, and for a glob, those that it
 * covers.
 */
function entriesReplacedBy(name: string, { tools }: CheckedPolicy): [name: string, ToolEntry][] {
  const entries = Object.entries(tools ?? {}).map(([key, entry]): [string, ToolEntry] => [key, entry ?? {}]);
  const same = entries.filter(([key]) => key === name);
  if (same.length > 0) return same;
  const globs = entries.filter(([key]) => isGlob(key));
  const covering = globs.filter(([key]) => compileGlob(key)(name)).slice(0, 1);
  return isGlob(name) ? [...covering, ...globs.filter(([key]) => compileGlob(name)(key))] : covering;
}

/**
 * The checks that the earlier entry had and the later one drops, unless the later one has its own or turns them off.
 */
function keysLost(earlier: ToolEntry, entry: ToolEntry): string[] {
  const hasOwnChecks = entry.sensitive !== undefined || SINK_KEYS.some((key) => entry[key] !== undefined);
  const keys = [...(hasOwnChecks ? [] : ([...SINK_KEYS, "sensitive"] as const)), "private", "maxCalls"] as const;
  return keys.filter((key) => earlier[key] !== undefined && earlier[key] !== false && entry[key] === undefined);
}

/**
 * An entry with only `action` or `mode` is merged with the earlier one. By itself it would never stop a call, which
 * can't be what was meant.
 */
function onlySaysHowToStop(entry: ToolEntry): boolean {
  const keys = Object.keys(entry);
  return keys.length > 0 && keys.every((key) => key === "action" || key === "mode");
}

function withGiven<Keys extends object>(base: Keys, later: Keys): Keys {
  return { ...base, ...Object.fromEntries(Object.entries(later).filter(([, value]) => value !== undefined)) };
}

import type { ResultFormat } from "../content/records.js";
import { digest } from "../digest.js";
import type { DistanceKind, Trust } from "../graph/events.js";
import { BUILT_IN_TYPES, type BuiltInType } from "../identifiers/identifiers.js";
import { isArgumentGlob, withBesides } from "./argument-glob.js";
import { compileGuards, type Guard, needsFields } from "./guard.js";
import { compileKnown, type KnownTargets } from "./known.js";
import type { PolicyInput } from "./policy-input.js";
import { policySchema, type ToolEntry } from "./schema.js";
import { compileGlob, isGlob } from "./tool-glob.js";
import { asList, validate } from "./validation.js";
import { toolWarnings } from "./warnings.js";

type Mode = "enforce" | "observe";
type Action = "block" | "ask";

/** What the policy says about one tool, with the defaults filled in. */
export interface ToolPolicy {
  /** The name or glob that matched, or undefined for an unlisted tool. */
  readonly entry: string | undefined;
  readonly output: Trust;
  readonly format: ResultFormat | undefined;
  readonly trustedFields: readonly string[];
  readonly verifies: readonly string[];
  readonly ids: readonly (readonly [type: string, paths: readonly string[]])[];
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly sensitive: boolean;
  /** Undefined with no `guard` key; empty for `guard: {}`. */
  readonly guards: readonly Guard[] | undefined;
  /** The starts of words that show that the user asked for this act, and their digest. */
  readonly requestedBy: { readonly words: readonly string[]; readonly digest: string } | undefined;
  /** Every path that the entry looks at in a call's arguments. */
  readonly argumentPaths: readonly string[];
  /** The tool's own limit in hops. `any` is Infinity. */
  readonly within: number | undefined;
  readonly action: Action;
  readonly mode: Mode;
  /** Digests of the settings that origins and edges depend on. A replay trusts recorded ones only if these match. */
  readonly basis: { readonly origins: string; readonly edges: string };
}

/** A checked policy. `loadPolicy` makes one from a file. */
export class Policy {
  /** The same for the same rules, however the file is laid out. */
  readonly hash: string;
  /** @internal */
  readonly identifiers: readonly BuiltInType[];
  /** @internal */
  readonly inputs: { readonly system: Trust; readonly user: Trust };
  /** @internal */
  readonly gate: { readonly distance: DistanceKind; readonly within: number; readonly action: Action };
  /** @internal */
  readonly mode: Mode;
  /** @internal The file that it came from, for messages. */
  readonly source: string;
  /** @internal As it was written, for the commands that add to it or try edits. */
  readonly input: PolicyInput;
  /** @internal */
  readonly known: KnownTargets | undefined;
  /** @internal Whether any tool has `trustedFields`. */
  readonly trustsFields: boolean;
  /** @internal Whether any guard has a `field` origin. */
  readonly usesFields: boolean;
  /** @internal Whether a person may be asked about any call. */
  readonly asks: boolean;
  /** @internal What is valid, but unlikely to do what its author meant. */
  readonly warnings: readonly string[];
  readonly #exact = new Map<string, ToolPolicy>();
  readonly #globs: [matches: (name: string) => boolean, ToolPolicy][] = [];
  readonly #unlisted: ToolPolicy;

  /** @internal @throws ConfigError, naming `source`, each wrong key and the valid choices. */
  constructor(input: PolicyInput, source = "policy") {
    const checked = validate(policySchema, input, source);
    const { mode, identifiers, inputs, gate, tools } = checked;
    const known = asList(checked.known);
    this.input = checked;
    this.known = known.length > 0 ? compileKnown(known) : undefined;
    this.source = source;
    this.mode = mode ?? "enforce";
    this.identifiers = BUILT_IN_TYPES.filter((type) => identifiers?.includes(type) ?? true);
    this.inputs = { system: inputs?.system ?? "trusted", user: inputs?.user ?? "trusted" };
    this.gate = {
      distance: gate?.distance ?? "influence",
      within: hops(gate?.within) ?? 2,
      action: gate?.action ?? "block",
    };
    const entries = Object.entries(tools ?? {}).map(([name, entry]) => [name, entry ?? {}] as const);
    for (const [name, entry] of entries) {
      const tool = this.#compile(name, entry);
      this.#exact.set(name, tool);
      if (isGlob(name)) this.#globs.push([compileGlob(name), tool]);
    }
    this.#unlisted = this.#compile(undefined, { sensitive: true });
    this.trustsFields = [...this.#exact.values()].some(({ trustedFields }) => trustedFields.length > 0);
    this.usesFields = [...this.#exact.values()].some(({ guards = [] }) => guards.some(needsFields));
    this.asks = [this.#unlisted, ...this.#exact.values()].some(({ action }) => action === "ask");
    this.warnings = [...this.#exact].flatMap(([name, tool]) =>
      toolWarnings(name, tool).map((warning) => `${source}: tools.${name}${warning}`),
    );
    const globOrder = entries.map(([name]) => name).filter(isGlob);
    // A policy with no `known` and no glob among its guards keeps the hash that it always had.
    const guardOrder = entries
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, { guard }]) => Object.keys(guard ?? {}).filter(isArgumentGlob));
    const added = known.length + guardOrder.length > 0 ? [known, guardOrder] : [];
    this.hash = digest(
      [this.mode, this.identifiers, this.inputs, this.gate, Object.fromEntries(entries), globOrder, ...added],
      16,
    );
  }

  /** @internal */
  tool(name: string): ToolPolicy {
    // A model can invent a name, and matching a very long one could be slow.
    const globs = name.length <= 256 ? this.#globs : [];
    return this.#exact.get(name) ?? globs.find(([matches]) => matches(name))?.[1] ?? this.#unlisted;
  }

  /** @internal An entry that was probably meant for this tool, but differs from its name in punctuation or case. */
  entrySpelledLike(name: string): string | undefined {
    if (this.#exact.has(name)) return undefined;
    const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
    const wanted = letters(name);
    return [...this.#exact.keys()].find((entry) => !isGlob(entry) && letters(entry) === wanted);
  }

  #compile(name: string | undefined, entry: ToolEntry): ToolPolicy {
    const ids = Object.entries(entry.ids ?? {}).map(([type, paths]) => [type, asList(paths)] as const);
    const origins = {
      output: entry.output ?? "untrusted",
      format: entry.format,
      trustedFields: asList(entry.trustedFields),
      verifies: asList(entry.verifies),
      ids,
    };
    const edges = { ids, reads: asList(entry.reads), writes: asList(entry.writes) };
    const words = asList(entry.requestedBy);
    // Alone, `requestedBy` is the whole check, and like an empty guard takes the place of `gate.within`.
    const guard = entry.guard ?? (words.length > 0 && entry.sensitive !== true ? {} : undefined);
    return {
      entry: name,
      ...origins,
      ...edges,
      sensitive: entry.sensitive === true || guard !== undefined || entry.within !== undefined,
      guards: guard && withBesides(compileGuards(guard)),
      requestedBy: words.length > 0 ? { words, digest: digest(words, 6) } : undefined,
      argumentPaths: [
        ...Object.keys(entry.guard ?? {}).filter((path) => !isArgumentGlob(path)),
        ...origins.verifies,
        ...ids.flatMap(([, paths]) => paths),
        ...[...edges.reads, ...edges.writes].flatMap((key) => key.match(/(?<=\{)[^}]+/g) ?? []),
      ],
      within: hops(entry.within),
      action: entry.action ?? this.gate.action,
      mode: entry.mode ?? this.mode,
      basis: { origins: digest(origins, 6), edges: digest([{ ...edges, format: entry.format }, this.identifiers], 6) },
    };
  }
}

function hops(within: number | "any" | undefined): number | undefined {
  return within === "any" ? Number.POSITIVE_INFINITY : within;
}

import { asList, keptIn } from "../collections.js";
import { digest } from "../digest.js";
import type { DistanceKind, Trust } from "../graph/events.js";
import { BUILT_IN_TYPES, type BuiltInType } from "../identifiers/identifiers.js";
import { ShellTable } from "../shell/table.js";
import { isArgumentGlob } from "./argument-glob.js";
import { compileTool } from "./cases.js";
import { type PolicyReader, withExtended } from "./extends.js";
import { compileGuards, type Guard, needsFields } from "./guard.js";
import { compileKnown, type KnownTargets } from "./known.js";
import type { PolicyInput } from "./policy-input.js";
import type { CheckedPolicy } from "./schema.js";
import { compileGlob, isGlob } from "./tool-glob.js";
import { type Action, hops, type Mode, type ToolDefaults, type ToolPolicy } from "./tool-policy.js";
import type { ToolEntry } from "./tool-schema.js";
import { toolWarnings } from "./warnings.js";

/** What takes all of a policy's entries to work out. */
interface Summary {
  readonly hash: string;
  readonly checksBasis: string;
  readonly trustsFields: boolean;
  readonly usesFields: boolean;
  readonly hasActs: boolean;
  readonly asks: boolean;
  readonly enforces: boolean;
}

/** A policy as JSON, from which the same build makes it again without checking or compiling all of it. */
export interface SavedPolicy {
  readonly checked: CheckedPolicy;
  readonly summary: Summary;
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
  /** @internal As it was written, with what it `extends` merged in, for the commands that add to it or try edits. */
  readonly input: PolicyInput;
  /** @internal */
  readonly known: KnownTargets | undefined;
  /** @internal When a private record counts against a call. */
  readonly leak: "read" | "quoted";
  /** @internal The guard on the links of a final answer. */
  readonly answerLinks: Guard | undefined;
  /** @internal What programs do, and which files and hosts matter. */
  readonly shell: ShellTable;
  /** @internal Tells a replay whether a call's recorded checks were made under these same rules. */
  readonly checksBasis: string;
  /** @internal Whether any tool has `trustedFields`. */
  readonly trustsFields: boolean;
  /** @internal Whether any guard has a `field` origin. */
  readonly usesFields: boolean;
  /** @internal Whether any tool has `shell` or `acts`. */
  readonly hasActs: boolean;
  /** @internal Whether a person may be asked about any call. */
  readonly asks: boolean;
  /** @internal Whether it can stop any call or change any answer. If not, it only observes. */
  readonly enforces: boolean;
  /** @internal What is valid, but unlikely to do what its author meant. */
  readonly warnings: readonly string[];
  readonly #entries: Map<string, ToolEntry>;
  readonly #defaults: ToolDefaults;
  readonly #compiled = new Map<string | undefined, ToolPolicy>();
  #globs: [matches: (name: string) => boolean, entry: string][] | undefined;
  #latest: { readonly name: string; readonly tool: ToolPolicy } | undefined;
  readonly #saved: SavedPolicy;
  readonly #read: PolicyReader | undefined;

  /**
   * @internal `read` gets the presets and files that it `extends`. With `saved`, the input isn't looked at.
   * @throws ConfigError, naming `source`, each wrong key and the valid choices.
   */
  constructor(input: PolicyInput, source = "policy", read?: PolicyReader, saved?: SavedPolicy) {
    const { policy: checked, warnings } = saved
      ? { policy: saved.checked, warnings: [] }
      : withExtended(input, source, read);
    const { mode, identifiers, inputs, gate, answer, shell, tools } = checked;
    this.#read = read;
    this.leak = gate?.leak ?? "read";
    this.answerLinks = answer && compileAnswerGuard(answer);
    this.shell = new ShellTable(shell ?? {});
    if (!saved) this.shell.check(source);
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
    this.#entries = new Map(Object.entries(tools ?? {}).map(([name, entry]) => [name, entry ?? {}]));
    this.#defaults = { action: this.gate.action, mode: this.mode, identifiers: this.identifiers };
    const summary = saved?.summary ?? this.#summarize(checked);
    this.#saved = { checked, summary };
    this.hash = summary.hash;
    this.checksBasis = summary.checksBasis;
    this.trustsFields = summary.trustsFields;
    this.usesFields = summary.usesFields;
    this.hasActs = summary.hasActs;
    this.asks = summary.asks;
    this.enforces = summary.enforces;
    this.warnings = [
      ...warnings,
      ...(saved ? [] : [...this.#entries.keys()]).flatMap((name) =>
        toolWarnings(name, this.#compile(name)).map((warning) => `${source}: tools.${name}${warning}`),
      ),
    ];
  }

  /** @internal */
  static restore(saved: SavedPolicy, source: string): Policy {
    return new Policy(saved.checked, source, undefined, saved);
  }

  /** @internal */
  save(): SavedPolicy {
    return this.#saved;
  }

  #summarize({ known: targets, answer, shell }: CheckedPolicy): Summary {
    const entries = [...this.#entries];
    const variants = entries.map(([name]) => this.#compile(name)).flatMap((tool) => tool.variants ?? tool);
    const known = asList(targets);
    const globOrder = entries.map(([name]) => name).filter(isGlob);
    // A policy that uses only the first release's keys keeps the hash that it always had.
    const guardOrder = entries
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, entry]) => [entry, ...(entry.cases ?? [])])
      .flatMap(({ guard }) => Object.keys(guard ?? {}).filter(isArgumentGlob));
    const added = known.length + guardOrder.length > 0 ? [known, guardOrder] : [];
    const tables = shell && digest(shell, 16);
    const newer = this.leak !== "read" || answer || tables ? [{ leak: this.leak, answer, tables }] : [];
    const rules = entries.map(([name, entry]) => [
      name,
      { ...whatItChecks(entry), cases: entry.cases?.map(whatItChecks) },
    ]);
    return {
      hash: digest(
        [
          this.mode,
          this.identifiers,
          this.inputs,
          this.gate,
          Object.fromEntries(entries),
          globOrder,
          ...added,
          ...newer,
        ],
        16,
      ),
      checksBasis: digest([this.inputs, Object.fromEntries(rules), globOrder, known, this.leak, tables], 8),
      trustsFields: variants.some(({ trustedFields }) => trustedFields.length > 0),
      usesFields: [...variants.flatMap(({ guards = [] }) => guards), ...asList(this.answerLinks)].some(needsFields),
      hasActs: variants.some(({ acts }) => acts),
      asks: [this.#compile(undefined), ...variants].some(({ action }) => action === "ask"),
      enforces: [this.#compile(undefined), ...variants].some(({ mode }) => mode === "enforce"),
    };
  }

  /** The entry of that name, or for undefined what holds for a tool with none. */
  #compile(name: string | undefined): ToolPolicy {
    return keptIn(this.#compiled, name, () =>
      compileTool(name, (name !== undefined && this.#entries.get(name)) || { sensitive: true }, this.#defaults),
    );
  }

  /** @internal Another policy that finds what it `extends` where this one does. @throws ConfigError */
  withInput(input: PolicyInput, source = this.source): Policy {
    return new Policy(input, source, this.#read);
  }

  /** @internal */
  tool(name: string): ToolPolicy {
    // One call asks a dozen times, and matching the globs each time would add up.
    if (name !== this.#latest?.name) this.#latest = { name, tool: this.#compile(this.#entryOf(name)) };
    return this.#latest.tool;
  }

  #entryOf(name: string): string | undefined {
    if (this.#entries.has(name)) return name;
    this.#globs ??= [...this.#entries.keys()].filter(isGlob).map((glob) => [compileGlob(glob), glob]);
    // A model can invent a name, and matching a very long one could be slow.
    return name.length <= 256 ? this.#globs.find(([matches]) => matches(name))?.[1] : undefined;
  }

  /** @internal An entry that was probably meant for this tool, but differs from its name in punctuation or case. */
  entrySpelledLike(name: string): string | undefined {
    if (this.#entries.has(name)) return undefined;
    const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
    const wanted = letters(name);
    return [...this.#entries.keys()].find((entry) => !isGlob(entry) && letters(entry) === wanted);
  }
}

/** `mode` and `action` say what to do about a finding, and don't change it. */
function whatItChecks({ mode: _mode, action: _action, ...rest }: Pick<ToolEntry, "mode" | "action">): object {
  return rest;
}

function compileAnswerGuard({ links }: NonNullable<CheckedPolicy["answer"]>): Guard | undefined {
  const options = typeof links === "string" || Array.isArray(links) ? { from: links } : links;
  return compileGuards({ links: { ...options, only: "url" } })[0];
}

